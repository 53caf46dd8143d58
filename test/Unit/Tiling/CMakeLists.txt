dwconv_add_gtest(TilingTests IndexTest.cpp LINK DWConvTiling)
target_include_directories(TilingTests PRIVATE "${PROJECT_SOURCE_DIR}/lib/Transforms/Tiling")
