dwconv_add_gtest(ArtifactTests NO_MLIR ExpressionsTest.cpp FileTest.cpp LINK DWConvArtifact)
