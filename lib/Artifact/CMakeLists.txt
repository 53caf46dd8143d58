# Only FlatBuffers' and xxHash's headers are used, so a cross build can take the
# build machine's.
find_program(DWCONV_FLATC flatc REQUIRED)
find_path(DWCONV_FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_path(DWCONV_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(schema "${PROJECT_SOURCE_DIR}/include/dwconv/Artifact/Schema.fbs")
set(generated "${PROJECT_BINARY_DIR}/include/dwconv/Artifact")
add_custom_command(OUTPUT "${generated}/Schema_generated.h"
  COMMAND "${DWCONV_FLATC}" --cpp --cpp-std c++17 --gen-object-api --no-warnings
          -o "${generated}" "${schema}"
  DEPENDS "${schema}")

add_library(DWConvArtifact STATIC
  Artifact.cpp
  Expressions.cpp
  Verify.cpp
  "${generated}/Schema_generated.h")
dwconv_set_defaults(DWConvArtifact)
target_compile_options(DWConvArtifact PRIVATE -fno-exceptions -fno-rtti)
target_include_directories(DWConvArtifact SYSTEM
  PUBLIC $<BUILD_INTERFACE:${DWCONV_FLATBUFFERS_INCLUDE_DIR}>
  PRIVATE "${DWCONV_XXHASH_INCLUDE_DIR}")
