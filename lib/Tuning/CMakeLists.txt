# The compiler reads databases, and the tuner that writes them runs the compiler.
dwconv_add_library(DWConvTuningDatabase
  ApplyTuning.cpp
  Database.cpp
  LINK DWConvLayers DWConvScheduling)
