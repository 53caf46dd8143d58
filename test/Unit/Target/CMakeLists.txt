dwconv_add_gtest(MathTest MathTest.cpp LINK DWConvCompiler DWConvExecution)
