if(NOT DWCONV_HAS_VULKAN)
  return()
endif()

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

add_library(DWConvRuntimeSamples STATIC Artifacts.cpp "${kernels}/scale.spv" "${kernels}/stack.spv")
dwconv_set_defaults(DWConvRuntimeSamples)
target_compile_definitions(DWConvRuntimeSamples PRIVATE DWCONV_TEST_KERNELS="${kernels}")
target_link_libraries(DWConvRuntimeSamples PUBLIC DWConvArtifact DWConvRuntime)

dwconv_add_gtest(RuntimeTests NO_MLIR
  BackendTest.cpp
  Fixture.cpp
  LINK DWConvRuntimeSamples)
foreach(part GLSL OPENCL WEBGPU)
  if(DWCONV_HAS_${part})
    target_compile_definitions(RuntimeTests PRIVATE DWCONV_HAS_${part})
  endif()
endforeach()
dwconv_add_test(RuntimeTests-conda CONDA COMMAND RuntimeTests --gtest_brief=1)
