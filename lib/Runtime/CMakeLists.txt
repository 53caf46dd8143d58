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

# Adds the back end in <folder> if its option is on, as it is by default when
# <available>. The folder adds its own sources to DWConvRuntime.
function(dwconv_add_backend folder available)
  string(TOUPPER ${folder} name)
  if(available)
    set(default ON)
  endif()
  option(DWCONV_RUNTIME_${name} "Build the runtime's ${folder} back end" ${default})
  if(DWCONV_RUNTIME_${name})
    set_property(SOURCE Device.cpp APPEND PROPERTY COMPILE_DEFINITIONS DWCONV_HAS_${name})
    add_subdirectory(${folder})
  endif()
endfunction()

find_path(DWCONV_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
dwconv_add_backend(Vulkan "${DWCONV_VULKAN_INCLUDE_DIR}")
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/MslHost/CMakeLists.txt")
  dwconv_add_backend(MslHost "${DWCONV_BUILD_COMPILER}")
endif()
