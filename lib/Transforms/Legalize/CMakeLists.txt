dwconv_add_library(DWConvLegalize
  Elementary.cpp
  ExpandMath.cpp
  Identifiers.cpp
  KernelBuilder.cpp
  KernelInterface.cpp
  LegalizeMemory.cpp
  Offsets.cpp
  Units.cpp
  WidenIntegers.cpp
  Words.cpp
  LINK DWConvDialect)
