dwconv_add_library(DWConvToHost
  ConvertToLaunches.cpp
  ConvertToRuntime.cpp
  Launch.cpp
  Outline.cpp
  Prepare.cpp
  LINK DWConvDialect DWConvWriter)
