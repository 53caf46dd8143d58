dwconv_add_library(DWConvToSPIRV
  ConvertToSPIRV.cpp
  Globals.cpp
  Instructions.cpp
  LINK DWConvLegalize)
