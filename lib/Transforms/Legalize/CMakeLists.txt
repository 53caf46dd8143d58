dwconv_add_library(DWConvLegalize
  ${PROJECT_BINARY_DIR}/Precompiled.cpp
  LINK DWConvDialect)
