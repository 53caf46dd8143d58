dwconv_add_library(DWConvCompiler
  Registration.cpp
  LINK DWConvImport DWConvLegalize DWConvPacking DWConvScheduling DWConvTiling
       DWConvToHost DWConvToLinalg DWConvToSPIRV)
