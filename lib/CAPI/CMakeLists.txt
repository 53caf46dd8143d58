dwconv_add_library(DWConvCompilerC SHARED Compiler.cpp Descriptions.cpp)
target_link_libraries(DWConvCompilerC PRIVATE DWConvCompiler DWConvLayers)
dwconv_link_mlir_archives(DWConvCompilerC)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
target_link_options(DWConvCompilerC PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(DWConvCompilerC PROPERTIES
  LINK_DEPENDS "${exports}"
  OUTPUT_NAME dwconv-compiler
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  # The macro would keep these files from sharing the precompiled header.
  DEFINE_SYMBOL "")
