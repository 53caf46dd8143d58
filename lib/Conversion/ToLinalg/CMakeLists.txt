dwconv_add_library(DWConvToLinalg
  ConvertToLinalg.cpp
  Operands.cpp
  LINK DWConvDialect)
