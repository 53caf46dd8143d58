target_sources(DWConvRuntime PRIVATE
  Api.cpp
  Capabilities.cpp
  Device.cpp
  DeviceMemory.cpp
  Instance.cpp
  Interop.cpp
  Launch.cpp
  Pipeline.cpp
  Resources.cpp)
target_include_directories(DWConvRuntime SYSTEM PRIVATE "${DWCONV_VULKAN_INCLUDE_DIR}")

option(DWCONV_RUNTIME_GLSL "Let the Vulkan back end run GLSL, if glslang is found" ON)
if(DWCONV_RUNTIME_GLSL AND NOT CMAKE_CROSSCOMPILING)
  # glslang's package names SPIRV-Tools' targets without finding them.
  find_package(SPIRV-Tools QUIET GLOBAL)
  find_package(SPIRV-Tools-opt QUIET GLOBAL)
  find_package(SPIRV-Tools-link QUIET GLOBAL)
  find_package(glslang QUIET GLOBAL)
endif()
set(DWCONV_HAS_GLSL "${glslang_FOUND}" CACHE INTERNAL "")
if(DWCONV_HAS_GLSL)
  target_sources(DWConvRuntime PRIVATE Glsl.cpp)
  target_compile_definitions(DWConvRuntime PRIVATE DWCONV_HAS_GLSL)
  target_link_libraries(DWConvRuntime PRIVATE
    glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
endif()
