dwconv_add_gtest(MathTest DeviceTargetTest.cpp MathTest.cpp LINK DWConvCompiler DWConvExecution)
dwconv_add_test(MathTest-conda CONDA COMMAND MathTest --gtest_brief=1 --gtest_filter=*SPIRV)
