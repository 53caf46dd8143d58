dwconv_add_library(DWConvTransformOps TransformOps.cpp
  LINK DWConvImport DWConvPacking DWConvScheduling)

# Without NDEBUG, upstream's header calls checks that such an MLIR lacks.
if(NOT LLVM_ENABLE_ASSERTIONS)
  set_source_files_properties(TransformOps.cpp PROPERTIES COMPILE_DEFINITIONS NDEBUG)
endif()
