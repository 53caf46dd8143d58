dwconv_add_program(dwconv-bench
  dwconv-bench.cpp
  Report.cpp
  Selection.cpp
  LINK DWConvCompileFlags DWConvTuning)
