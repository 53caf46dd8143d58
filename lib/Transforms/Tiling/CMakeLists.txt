dwconv_add_library(DWConvTiling
  Access.cpp
  Direct.cpp
  Epilogue.cpp
  Fragments.cpp
  Grid.cpp
  Index.cpp
  Input.cpp
  KernelBuilder.cpp
  Launch.cpp
  Matrix.cpp
  Signature.cpp
  Staged.cpp
  Summary.cpp
  TapLoops.cpp
  TilePass.cpp
  Window.cpp
  LINK DWConvScheduling)
