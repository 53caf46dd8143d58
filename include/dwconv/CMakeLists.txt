add_subdirectory(Dialect)

foreach(folder IN ITEMS
    Conversion/Import
    Conversion/ToHost
    Conversion/ToLinalg
    Conversion/ToSPIRV
    Transforms/Legalize
    Transforms/Packing
    Transforms/Scheduling
    Transforms/Tiling
    Tuning)
  cmake_path(GET folder FILENAME group)
  dwconv_tablegen(${folder}/Passes.td
    ${folder}/Passes.h.inc "-gen-pass-decls -name ${group}")
endforeach()

dwconv_tablegen(TransformOps/TransformOps.td
  TransformOps/TransformOps.h.inc -gen-op-decls
  TransformOps/TransformOps.cpp.inc -gen-op-defs)
