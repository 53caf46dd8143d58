dwconv_add_library(DWConvTiling
  Tile.cpp
  LINK DWConvScheduling)
