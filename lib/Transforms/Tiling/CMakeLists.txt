dwconv_add_library(DWConvTiling
  ${PROJECT_BINARY_DIR}/Precompiled.cpp
  LINK DWConvDialect)
