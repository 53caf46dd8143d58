dwconv_add_gtest(TuningTest BenchmarkTest.cpp DatabaseTest.cpp LINK DWConvTuning)
