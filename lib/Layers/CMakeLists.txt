dwconv_add_library(DWConvLayers
  Builder.cpp
  Csv.cpp
  CsvRows.cpp
  Epilogue.cpp
  Layer.cpp
  Layouts.cpp
  LINK DWConvDialect)

# Apart, so that building a layer's IR does not bring in the runtime.
dwconv_add_library(DWConvLayerArguments Arguments.cpp LINK DWConvExecution DWConvLayers)
