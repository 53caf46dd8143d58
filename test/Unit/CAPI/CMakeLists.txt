# The program links an LLVM of its own, which the library must not disturb.
dwconv_add_gtest(CompilerCTest CompilerTest.cpp LINK DWConvArtifact DWConvCompilerC)
