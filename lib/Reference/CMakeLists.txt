dwconv_add_library(DWConvReference
  Convolution.cpp
  FloatOps.cpp
  HostTensor.cpp
  IntegerOps.cpp
  Interpreter.cpp
  Intervals.cpp
  Placement.cpp
  ScalarOps.cpp
  Tensors.cpp
  LINK DWConvDialect)
# Checking a large layer is all inner loop.
target_compile_options(DWConvReference PRIVATE -O2)
