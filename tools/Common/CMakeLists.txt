dwconv_add_library(DWConvCompileFlags CompileFlags.cpp LINK DWConvCompiler)
target_include_directories(DWConvCompileFlags PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
set_property(SOURCE CompileFlags.cpp PROPERTY
  COMPILE_DEFINITIONS DWCONV_VERSION="${PROJECT_VERSION}")
