# What a module calls after `dwconv-convert-to-runtime`: an archive for
# programs, and a shared library for mlir-runner.
add_library(DWConvHost STATIC Host.cpp)
add_library(dwconv-host SHARED Host.cpp)
foreach(target IN ITEMS DWConvHost dwconv-host)
  dwconv_set_defaults(${target})
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
endforeach()
target_link_libraries(DWConvHost PUBLIC DWConvRuntime)
target_link_libraries(dwconv-host PRIVATE DWConvRuntime)
