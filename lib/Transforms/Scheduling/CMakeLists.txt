dwconv_add_library(DWConvScheduling
  ${PROJECT_BINARY_DIR}/Precompiled.cpp
  LINK DWConvDialect)
