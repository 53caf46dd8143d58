dwconv_add_library(DWConvExecution
  Bindings.cpp
  Compare.cpp
  Device.cpp
  DeviceTensor.cpp
  Npy.cpp
  TensorSources.cpp
  LINK DWConvReference DWConvRuntime)
