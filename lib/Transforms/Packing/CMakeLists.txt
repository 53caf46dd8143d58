dwconv_add_library(DWConvPacking
  ChooseLayouts.cpp
  FitBindings.cpp
  FoldLayouts.cpp
  IsolateBoundaries.cpp
  PackConstants.cpp
  Relayout.cpp
  Values.cpp
  LINK DWConvDialect)
