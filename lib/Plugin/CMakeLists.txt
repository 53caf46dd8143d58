# A plugin has to share its host's MLIR, so it needs the shared libMLIR.
if(NOT TARGET MLIR)
  return()
endif()

dwconv_add_library(DWConvPlugin MODULE Plugin.cpp)
target_link_libraries(DWConvPlugin PRIVATE DWConvCompiler DWConvTransformOps MLIR LLVM)
target_link_options(DWConvPlugin PRIVATE LINKER:--gc-sections)
set_target_properties(DWConvPlugin PROPERTIES
  PREFIX ""
  DEFINE_SYMBOL ""
  INSTALL_RPATH_USE_LINK_PATH ON)
set_property(SOURCE Plugin.cpp PROPERTY COMPILE_DEFINITIONS DWCONV_VERSION="${PROJECT_VERSION}")
