if(NOT DWCONV_HAS_VULKAN)
  return()
endif()

find_package(Vulkan REQUIRED)

# Gathers the kernels in one folder, with the GLSL also compiled to SPIR-V.
find_program(DWCONV_GLSLANG glslangValidator REQUIRED)
set(kernels "${CMAKE_CURRENT_BINARY_DIR}/Kernels")
file(MAKE_DIRECTORY "${kernels}")
file(GLOB sources CONFIGURE_DEPENDS Kernels/*)
foreach(source IN LISTS sources)
  configure_file("${source}" "${kernels}/" COPYONLY)
endforeach()
foreach(name scale stack)
  add_custom_command(OUTPUT "${kernels}/${name}.spv"
    COMMAND "${DWCONV_GLSLANG}" --quiet -V -DPUSH ${name}.comp -o ${name}.spv
    WORKING_DIRECTORY "${kernels}"
    DEPENDS "${kernels}/${name}.comp")
endforeach()

add_library(DWConvRuntimeFixtures STATIC
  Artifacts.cpp
  Fixture.cpp
  VulkanHost.cpp
  "${kernels}/scale.spv"
  "${kernels}/stack.spv")
dwconv_set_defaults(DWConvRuntimeFixtures)
target_compile_definitions(DWConvRuntimeFixtures PRIVATE DWCONV_TEST_KERNELS="${kernels}")
target_link_libraries(DWConvRuntimeFixtures
  PUBLIC DWConvArtifact DWConvRuntime GTest::gmock Vulkan::Vulkan)

dwconv_add_gtest(RuntimeTests NO_MLIR NO_TEST
  AdoptionTest.cpp
  BackendTest.cpp
  CallTest.cpp
  FailureTest.cpp
  VulkanTest.cpp
  LINK DWConvRuntimeFixtures)
target_include_directories(RuntimeTests PRIVATE "${PROJECT_SOURCE_DIR}/lib/Runtime")
target_compile_definitions(RuntimeTests PRIVATE CL_TARGET_OPENCL_VERSION=120)
# The runtime's classes have no type information for a sanitizer to check.
set_property(SOURCE AdoptionTest.cpp PROPERTY COMPILE_OPTIONS
  -fno-sanitize=vptr $<$<BOOL:${DWCONV_HAS_WEBGPU}>:-idirafter${DWCONV_WEBGPU_INCLUDE_DIR}>)
foreach(part GLSL METAL MSLHOST OPENCL WEBGPU)
  if(DWCONV_HAS_${part})
    target_compile_definitions(RuntimeTests PRIVATE DWCONV_HAS_${part})
  endif()
endforeach()

# Tests that need a particular validation mode are disabled by default.
set(all RuntimeTests --gtest_brief=1 --gtest_also_run_disabled_tests)
dwconv_add_test(RuntimeTests COMMAND ${all} --gtest_filter=-*WritePastABinding)
# GPU-assisted validation itself crashes on the injected failures.
dwconv_add_test(RuntimeTests-conda CONDA COMMAND ${all} --gtest_filter=-FailureTest.*)
set_property(TEST RuntimeTests-conda PROPERTY ENVIRONMENT VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1)

# These watch the heap, so they run without the validation layer, which uses it.
dwconv_add_gtest(RuntimeHeapTests NO_MLIR NO_TEST HeapTest.cpp LINK DWConvRuntimeFixtures)
add_test(NAME RuntimeHeapTests COMMAND RuntimeHeapTests --gtest_brief=1)
# Waking lavapipe's threads would be nearly all the time of a million dispatches.
# Blocks in malloc's per-thread caches would count as in use.
set_tests_properties(RuntimeHeapTests PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "LP_NUM_THREADS=0;GLIBC_TUNABLES=glibc.malloc.tcache_count=0")
