dwconv_add_library(DWConvTransformOps TransformOps.cpp
  LINK DWConvImport DWConvPacking DWConvScheduling)
