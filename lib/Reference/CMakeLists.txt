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
# Checking a large layer is all inner loop. The precompiled header serves only
# the level that it was built at.
set_source_files_properties(Convolution.cpp PROPERTIES
  COMPILE_OPTIONS -O2
  SKIP_PRECOMPILE_HEADERS ON)
