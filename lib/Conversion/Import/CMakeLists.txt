dwconv_add_library(DWConvImport
  Import.cpp
  LINK DWConvDialect)
