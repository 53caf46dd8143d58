dwconv_add_gtest(LayersTest BuilderTest.cpp CsvTest.cpp LINK DWConvLayers)
