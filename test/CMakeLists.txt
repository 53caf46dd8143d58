# Registers every test with CTest: lit for each folder of IR, and GoogleTest
# programs. Without the compiler, only the runtime's tests are added.

find_package(GTest REQUIRED)

set(DWCONV_CONDA_DIR "${PROJECT_SOURCE_DIR}/.deps/conda"
  CACHE PATH "The optional conda-forge environment that holds newer test tools")
configure_file(Support/validated.sh.in "${PROJECT_BINARY_DIR}/test/validated.sh" @ONLY)
set(DWCONV_VALIDATED "${PROJECT_BINARY_DIR}/test/validated.sh")

add_library(DWConvTestMain STATIC Support/Main.cpp)
dwconv_set_defaults(DWConvTestMain)
target_link_libraries(DWConvTestMain PUBLIC GTest::gmock)

# dwconv_add_test(<name> [CONDA] COMMAND <program or target> <argument>...)
#
# Runs a command under Vulkan's validation layer. CONDA takes conda-forge's
# lavapipe and GPU-assisted validation instead. Exit status 77 is a skip.
function(dwconv_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "CONDA" "" "COMMAND")
  list(POP_FRONT ARG_COMMAND program)
  if(TARGET ${program})
    set(program "$<TARGET_FILE:${program}>")
  endif()
  if(ARG_CONDA)
    set(flags --conda)
  endif()
  add_test(NAME ${name} COMMAND "${DWCONV_VALIDATED}" ${flags} "${program}" ${ARG_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

# dwconv_add_gtest(<name> <source>... [NO_MLIR] [NO_TEST] [LINK <library>...])
#
# Builds a GoogleTest program and registers it as one test. NO_MLIR leaves out
# MLIR's headers and archives; NO_TEST leaves `dwconv_add_test` to the caller.
function(dwconv_add_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "NO_MLIR;NO_TEST" "" "LINK")
  if(ARG_NO_MLIR)
    add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
    dwconv_set_defaults(${name})
    target_link_libraries(${name} PRIVATE ${ARG_LINK} DWConvTestMain)
  else()
    dwconv_add_program(${name} ${ARG_UNPARSED_ARGUMENTS} LINK ${ARG_LINK} DWConvTestMain)
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
  target_compile_definitions(${name} PRIVATE DWCONV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  if(NOT ARG_NO_TEST)
    dwconv_add_test(${name} COMMAND ${name} --gtest_brief=1)
  endif()
endfunction()

set(patterns Runtime Unit/Artifact Unit/Runtime)
if(DWCONV_BUILD_COMPILER)
  set(patterns * Unit/*)
endif()
list(TRANSFORM patterns APPEND /CMakeLists.txt)
file(GLOB lists CONFIGURE_DEPENDS ${patterns})
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

if(NOT DWCONV_BUILD_COMPILER)
  return()
endif()

find_program(DWCONV_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

file(GLOB_RECURSE folders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.mlir *.test)
list(FILTER folders EXCLUDE REGEX "/Inputs/")
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  add_test(NAME lit-${folder}
    COMMAND "${DWCONV_LIT}" -sv --no-progress-bar --show-unsupported
            "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
endforeach()
