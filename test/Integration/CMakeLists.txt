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
