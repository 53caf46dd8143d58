dwconv_add_library(DWConvTiling
  Access.cpp
  Direct.cpp
  Epilogue.cpp
  Grid.cpp
  Index.cpp
  Input.cpp
  KernelBuilder.cpp
  Launch.cpp
  Matrix.cpp
  Signature.cpp
  Staged.cpp
  Staging.cpp
  Summary.cpp
  TilePass.cpp
  Window.cpp
  LINK DWConvScheduling)
