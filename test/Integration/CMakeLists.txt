dwconv_add_program(dwconv-conformance
  Conformance/LayerCases.cpp
  Conformance/RandomCases.cpp
  Conformance/RandomConv.cpp
  Conformance/RandomFunction.cpp
  Conformance/Refusals.cpp
  Conformance/Runner.cpp
  Conformance/dwconv-conformance.cpp
  LINK DWConvCompiler DWConvLayerArguments)
set_target_properties(dwconv-conformance PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
set(inputs "${CMAKE_CURRENT_SOURCE_DIR}/Inputs")
set_property(SOURCE Conformance/dwconv-conformance.cpp PROPERTY
  COMPILE_DEFINITIONS DWCONV_INPUTS_DIR="${inputs}")

find_program(DWCONV_SPIRV_VAL spirv-val HINTS "${DWCONV_CONDA_DIR}/bin")
set(cases "--layers=${inputs}/cases.csv")
set(benchmark "--layers=${PROJECT_SOURCE_DIR}/bench/layers.csv")

# dwconv_add_conformance(<name> <flag>... [CONDA] [ENV <argument of env>...])
function(dwconv_add_conformance name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "CONDA" "" "ENV")
  set(validator "${DWCONV_SPIRV_VAL}")
  if(ARG_CONDA)
    set(conda CONDA)
    set(validator "${DWCONV_CONDA_DIR}/bin/spirv-val")
  endif()
  dwconv_add_test(conformance-${name} ${conda}
    COMMAND env ${ARG_ENV} $<TARGET_FILE:dwconv-conformance>
    "--spirv-val=${validator}" --samples=20000 ${ARG_UNPARSED_ARGUMENTS})
endfunction()

# A layer has 18 forms. A step with no factor of 18 gives each layer other ones.
dwconv_add_conformance(cases ${cases} --device=vulkan)
dwconv_add_conformance(benchmark ${benchmark} --every=5 --device=vulkan)
dwconv_add_conformance(portable ${cases} --every=5 --device=vulkan --portable)
dwconv_add_conformance(split "--layers=${inputs}/past-binding-range.csv"
  "--filter=*/{nhwc,nchw}/f32" --device=vulkan)
dwconv_add_conformance(random --seed=1000 --count=100 --device=vulkan)
dwconv_add_conformance(random-portable --seed=2000 --count=80 --device=vulkan --portable)
# Lavapipe 26 has matrices, but crashes on kernels with barriers once GPU-assisted
# validation has instrumented them. So that runs on the system's driver, less its
# warning that instrumented kernels are slow.
dwconv_add_conformance(matrices --seed=1 --count=210 --device=vulkan
  CONDA ENV VK_LAYER_GPUAV_ENABLE=0)
dwconv_add_conformance(gpu-assisted --seed=3000 --count=60 --device=vulkan
  CONDA ENV -u VK_ICD_FILENAMES VK_LAYER_MESSAGE_ID_FILTER=GPUAV-Compile-time-general-buffer)
dwconv_add_conformance(glsl ${cases} --every=17 --seed=4000 --count=50 --device=vulkan --target=glsl)
dwconv_add_conformance(opencl ${cases} --every=17 --seed=5000 --count=25 --device=opencl)
dwconv_add_conformance(webgpu ${cases} --every=17 --seed=6000 --count=50 --device=webgpu)
# The second msl-host device runs its kernels under AddressSanitizer.
dwconv_add_conformance(msl-host ${cases} --every=17 --seed=7000 --count=25 --device=msl-host:1)
