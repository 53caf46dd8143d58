# Checks of the runtime that need a build of their own.

set(runtime "${PROJECT_SOURCE_DIR}/lib/Runtime")

option(DWCONV_FUZZ_ARTIFACTS "Link the artifact fuzzer with libFuzzer" OFF)
if(DWCONV_FUZZ_ARTIFACTS)
  add_executable(ArtifactFuzzer ArtifactFuzzer.cpp)
  target_link_options(ArtifactFuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(ArtifactFuzzer OBJECT EXCLUDE_FROM_ALL ArtifactFuzzer.cpp)
endif()
dwconv_set_defaults(ArtifactFuzzer)
target_compile_options(ArtifactFuzzer PRIVATE -fno-rtti)
target_include_directories(ArtifactFuzzer PRIVATE "${runtime}" "${DWCONV_XXHASH_INCLUDE_DIR}")
target_link_libraries(ArtifactFuzzer PRIVATE DWConvArtifact DWConvRuntime)

if(DWCONV_HAS_VULKAN)
  add_executable(RuntimeExample Example.c)
  dwconv_set_defaults(RuntimeExample)
  set_property(TARGET RuntimeExample PROPERTY RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
  target_link_libraries(RuntimeExample PRIVATE DWConvRuntime)
  dwconv_add_test(runtime-example COMMAND RuntimeExample "${CMAKE_CURRENT_SOURCE_DIR}/Inputs/version1.dwk")
  set_property(TEST runtime-example PROPERTY PASS_REGULAR_EXPRESSION "^8 16\n")

  add_test(NAME runtime-no-driver COMMAND RuntimeExample)
  set_tests_properties(runtime-no-driver PROPERTIES
    ENVIRONMENT "VK_ICD_FILENAMES=${CMAKE_CURRENT_BINARY_DIR}/absent.json"
    PASS_REGULAR_EXPRESSION "cannot start Vulkan: no Vulkan driver is installed")
endif()

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# Adds a test that runs <command>, or that reports what <missing> says unless <possible>.
function(dwconv_add_test_if possible missing name)
  if(possible)
    add_test(NAME ${name} COMMAND ${ARGN})
  else()
    add_test(NAME ${name} COMMAND sh -c "echo 'unsupported: ${missing}' && [ \"$CI\" != true ] && exit 77")
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800)
endfunction()

string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_ID}" Clang is_clang)
find_program(DWCONV_AARCH64_CXX aarch64-linux-gnu-g++)

set(standalone "${CMAKE_CURRENT_SOURCE_DIR}/standalone.sh")
set(options "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
  "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}")
foreach(mode size address thread)
  dwconv_add_test_if(${is_clang} "expected clang" runtime-${mode}
    "${standalone}" ${mode} "${CMAKE_CURRENT_BINARY_DIR}/${mode}" ${options})
endforeach()
dwconv_add_test_if("${DWCONV_AARCH64_CXX}" "expected aarch64-linux-gnu-g++" runtime-aarch64
  "${standalone}" aarch64 "${CMAKE_CURRENT_BINARY_DIR}/aarch64")

# The Metal back end is compiled against Apple's metal-cpp, with Inputs/AppleSystem.h
# in place of the system headers that it includes.
find_path(DWCONV_METAL_CPP_DIR Metal/Metal.hpp
  HINTS "${PROJECT_SOURCE_DIR}/.deps/metal/mlx/include/metal_cpp")
set(can_check_metal OFF)
if(is_clang AND DWCONV_METAL_CPP_DIR)
  set(can_check_metal ON)
  foreach(header CoreFoundation/CoreFoundation.h IOSurface/IOSurfaceRef.h TargetConditionals.h
                 dispatch/dispatch.h mach/mach.h objc/message.h objc/runtime.h)
    configure_file(Inputs/AppleSystem.h AppleSystem/${header} COPYONLY)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS "${runtime}/Metal/*.cpp")
  add_library(MetalTypeCheck OBJECT EXCLUDE_FROM_ALL ${sources})
  dwconv_set_defaults(MetalTypeCheck)
  target_compile_options(MetalTypeCheck PRIVATE -fblocks -fno-exceptions -fno-rtti -Werror)
  target_include_directories(MetalTypeCheck PRIVATE "${runtime}")
  target_include_directories(MetalTypeCheck SYSTEM PRIVATE
    "${DWCONV_METAL_CPP_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/AppleSystem")
  target_link_libraries(MetalTypeCheck PRIVATE DWConvArtifact)
endif()
dwconv_add_test_if(${can_check_metal} "expected clang, and metal-cpp from tools/check.sh"
  runtime-metal-types "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target MetalTypeCheck)
