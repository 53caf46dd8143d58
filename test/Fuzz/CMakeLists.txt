# The parsers are compiled again here, with coverage and sanitizers. The linker
# takes these objects before the libraries' own.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

set(parsers
  Dialect/Attributes.cpp
  Dialect/Layout.cpp
  Dialect/Types.cpp
  Execution/Npy.cpp
  Execution/TensorSources.cpp
  Layers/Csv.cpp
  Layers/CsvRows.cpp
  Layers/Layer.cpp
  Layers/Layouts.cpp
  Reference/HostTensor.cpp
  Reference/Placement.cpp
  Tuning/Database.cpp)
# One pass over MLIR's headers serves all the files of a library.
foreach(parser IN LISTS parsers)
  cmake_path(GET parser PARENT_PATH library)
  set_property(SOURCE "${PROJECT_SOURCE_DIR}/lib/${parser}" PROPERTY UNITY_GROUP ${library})
endforeach()
list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/lib/")

add_executable(ParserFuzzer EXCLUDE_FROM_ALL ParserFuzzer.cpp ${parsers})
dwconv_use_mlir_headers(ParserFuzzer)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(ParserFuzzer PRIVATE ${sanitizers} -O0)
# The libraries take these from the precompiled header, which has no sanitizer.
target_compile_options(ParserFuzzer PRIVATE
  "SHELL:-include llvm/ADT/StringExtras.h" "SHELL:-include llvm/ADT/StringMap.h")
target_link_options(ParserFuzzer PRIVATE ${sanitizers})
target_link_libraries(ParserFuzzer PRIVATE DWConvExecution DWConvTuningDatabase)
dwconv_link_mlir_archives(ParserFuzzer)
set_target_properties(ParserFuzzer PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_MODE GROUP
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")

add_test(NAME fuzz-build
  COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ParserFuzzer)
set_tests_properties(fuzz-build PROPERTIES FIXTURES_SETUP fuzzer RUN_SERIAL ON)

foreach(parser attribute database flag layers npy)
  set(corpus "${CMAKE_CURRENT_BINARY_DIR}/${parser}")
  file(MAKE_DIRECTORY "${corpus}")
  add_test(NAME fuzz-${parser} COMMAND ParserFuzzer --parser=${parser} -runs=5000 -seed=1
    -verbosity=0 "${corpus}" "${CMAKE_CURRENT_SOURCE_DIR}/Inputs/${parser}")
  set_tests_properties(fuzz-${parser} PROPERTIES FIXTURES_REQUIRED fuzzer)
endforeach()
