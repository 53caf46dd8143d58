dwconv_add_library(DWConvToSPIRV
  ${PROJECT_BINARY_DIR}/Precompiled.cpp
  LINK DWConvDialect)
