set(sources
  Adapters.cpp
  Device.cpp
  Interop.cpp
  Launch.cpp
  Resources.cpp)
target_sources(DWConvRuntime PRIVATE ${sources})

# At run time, the library is sought on the loader's path and then where it is now.
set(library ${CMAKE_SHARED_LIBRARY_PREFIX}wgpu_native${CMAKE_SHARED_LIBRARY_SUFFIX})
find_path(DWCONV_WEBGPU_LIBRARY_DIR ${library}
  HINTS "${DWCONV_WEBGPU_INCLUDE_DIR}/../lib" "${DWCONV_WEBGPU_INCLUDE_DIR}/../../lib")
set_property(SOURCE Adapters.cpp TARGET_DIRECTORY DWConvRuntime PROPERTY COMPILE_DEFINITIONS
  DWCONV_WEBGPU_LIBRARY="${library}" DWCONV_WEBGPU_LIBRARY_DIR="${DWCONV_WEBGPU_LIBRARY_DIR}")

# The folder may hold other packages' headers, so only these sources see it.
set_property(SOURCE ${sources} TARGET_DIRECTORY DWConvRuntime PROPERTY COMPILE_OPTIONS
  "-idirafter${DWCONV_WEBGPU_INCLUDE_DIR}")
