dwconv_add_library(DWConvPacking
  IsolateBoundaries.cpp
  Values.cpp
  LINK DWConvDialect)
