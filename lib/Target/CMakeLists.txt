dwconv_add_library(DWConvTarget
  Kernel.cpp
  LINK DWConvLegalize DWConvToSPIRV)
