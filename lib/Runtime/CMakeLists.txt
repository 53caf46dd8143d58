find_package(Threads REQUIRED)

add_library(DWConvRuntime STATIC
  Call.cpp
  Device.cpp
  Memory.cpp
  Plan.cpp
  Prepare.cpp
  Program.cpp
  Sizes.cpp
  Status.cpp
  Support.cpp)
dwconv_set_defaults(DWConvRuntime)
set_target_properties(DWConvRuntime PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(DWConvRuntime PRIVATE -fno-exceptions -fno-rtti)
target_include_directories(DWConvRuntime PRIVATE .)
target_link_libraries(DWConvRuntime PRIVATE DWConvArtifact Threads::Threads ${CMAKE_DL_LIBS})

# Adds the back end in <folder>, if it is wanted and <available>, and sets
# DWCONV_HAS_<FOLDER>. The folder adds its own sources to DWConvRuntime.
function(dwconv_add_backend folder available)
  string(TOUPPER ${folder} name)
  option(DWCONV_RUNTIME_${name} "Build the ${folder} back end if its headers are found" ON)
  set(built OFF)
  if(DWCONV_RUNTIME_${name} AND available)
    set(built ON)
    set_property(SOURCE Device.cpp APPEND PROPERTY COMPILE_DEFINITIONS DWCONV_HAS_${name})
    add_subdirectory(${folder})
  endif()
  set(DWCONV_HAS_${name} ${built} CACHE INTERNAL "")
  message(STATUS "dwconv's ${folder} back end: ${built}")
endfunction()

find_path(DWCONV_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
dwconv_add_backend(Vulkan "${DWCONV_VULKAN_INCLUDE_DIR}")

find_path(DWCONV_OPENCL_INCLUDE_DIR CL/cl.h)
dwconv_add_backend(OpenCL "${DWCONV_OPENCL_INCLUDE_DIR}")

find_path(DWCONV_WEBGPU_INCLUDE_DIR wgpu.h
  HINTS "${PROJECT_SOURCE_DIR}/.deps/conda/include" PATH_SUFFIXES webgpu)
dwconv_add_backend(WebGPU "${DWCONV_WEBGPU_INCLUDE_DIR}")

if(APPLE)
  find_path(DWCONV_METAL_INCLUDE_DIR Metal/Metal.hpp PATH_SUFFIXES metal-cpp metal_cpp)
endif()
dwconv_add_backend(Metal "${DWCONV_METAL_INCLUDE_DIR}")

# This one is for testing the compiler's MSL, and calls clang.
dwconv_add_backend(MslHost "${DWCONV_BUILD_COMPILER}")
