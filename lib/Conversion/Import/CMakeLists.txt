dwconv_add_library(DWConvImport
  Body.cpp
  Constants.cpp
  Consumers.cpp
  Epilogue.cpp
  Import.cpp
  Match.cpp
  MatchLinalg.cpp
  MatchTosa.cpp
  Padding.cpp
  Pointwise.cpp
  Producers.cpp
  Rescale.cpp
  Sizes.cpp
  TosaPointwise.cpp
  View.cpp
  LINK DWConvDialect DWConvPacking)
