dwconv_add_program(dwconv-emit dwconv-emit.cpp LINK DWConvTarget)
set_target_properties(dwconv-emit PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
