dwconv_add_library(DWConvPacking
  ${PROJECT_BINARY_DIR}/Precompiled.cpp
  LINK DWConvDialect)
