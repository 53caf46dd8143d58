target_sources(DWConvRuntime PRIVATE
  Device.cpp
  Interop.cpp
  Launch.cpp
  MetalCpp.cpp
  Resources.cpp)
target_include_directories(DWConvRuntime SYSTEM PRIVATE "${DWCONV_METAL_INCLUDE_DIR}")
target_link_libraries(DWConvRuntime PRIVATE "-framework Foundation" "-framework Metal")
