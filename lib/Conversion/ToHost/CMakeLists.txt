dwconv_add_library(DWConvToHost
  ${PROJECT_BINARY_DIR}/Precompiled.cpp
  LINK DWConvDialect)
