dwconv_add_library(DWConvToLinalg
  ${PROJECT_BINARY_DIR}/Precompiled.cpp
  LINK DWConvDialect)
