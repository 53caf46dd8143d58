target_sources(DWConvRuntime PRIVATE
  Api.cpp
  Device.cpp
  Interop.cpp
  Launch.cpp
  Resources.cpp)
target_include_directories(DWConvRuntime SYSTEM PRIVATE "${DWCONV_OPENCL_INCLUDE_DIR}")
target_compile_definitions(DWConvRuntime PRIVATE CL_TARGET_OPENCL_VERSION=120)
