target_sources(DWConvRuntime PRIVATE
  Api.cpp
  Capabilities.cpp
  Device.cpp
  Instance.cpp
  Interop.cpp
  Launch.cpp
  Pipeline.cpp
  Resources.cpp)
target_include_directories(DWConvRuntime SYSTEM PRIVATE "${DWCONV_VULKAN_INCLUDE_DIR}")

if(NOT CMAKE_CROSSCOMPILING)
  # glslang's package names SPIRV-Tools' targets without finding them.
  find_package(SPIRV-Tools QUIET GLOBAL)
  find_package(SPIRV-Tools-opt QUIET GLOBAL)
  find_package(SPIRV-Tools-link QUIET GLOBAL)
  find_package(glslang QUIET GLOBAL)
endif()
option(DWCONV_RUNTIME_GLSL "Let the Vulkan back end run GLSL, with glslang" ${glslang_FOUND})
if(DWCONV_RUNTIME_GLSL)
  target_sources(DWConvRuntime PRIVATE Glsl.cpp)
  target_compile_definitions(DWConvRuntime PRIVATE DWCONV_HAS_GLSLANG)
  target_link_libraries(DWConvRuntime PRIVATE
    glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
endif()
