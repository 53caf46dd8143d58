dwconv_add_program(dwconv-bench
  dwconv-bench.cpp
  Report.cpp
  LINK DWConvCompileFlags DWConvTuning)
