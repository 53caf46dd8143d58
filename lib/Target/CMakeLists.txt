dwconv_add_library(DWConvTarget
  Kernel.cpp
  Source/Body.cpp
  Source/Expr.cpp
  Source/Expressions.cpp
  Source/Glsl.cpp
  Source/Msl.cpp
  Source/OpenCL.cpp
  Source/Printer.cpp
  Source/Roles.cpp
  Source/Signature.cpp
  Source/Syntax.cpp
  Source/Wgsl.cpp
  LINK DWConvLegalize DWConvToSPIRV)
