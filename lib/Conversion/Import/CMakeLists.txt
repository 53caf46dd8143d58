dwconv_add_library(DWConvImport
  ${PROJECT_BINARY_DIR}/Precompiled.cpp
  LINK DWConvDialect)
