# Gives each library DWConvX the name DWConv::X, which it also has once it is
# installed, and declares what to install and to package.

include(CMakePackageConfigHelpers)

function(dwconv_collect_targets folder out)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    dwconv_collect_targets("${child}" nested)
    list(APPEND targets ${nested})
  endforeach()
  set(${out} ${targets} PARENT_SCOPE)
endfunction()

dwconv_collect_targets("${PROJECT_SOURCE_DIR}/lib" exported)
foreach(target IN LISTS exported)
  get_target_property(kind ${target} TYPE)
  if(kind STREQUAL "UTILITY")
    list(REMOVE_ITEM exported ${target})
    continue()
  endif()
  string(REGEX REPLACE "^DWConv" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  add_library(DWConv::${name} ALIAS ${target})
endforeach()

if(DWCONV_BUILD_COMPILER AND DWCONV_BUILD_TOOLS)
  dwconv_collect_targets("${PROJECT_SOURCE_DIR}/tools" tools)
  list(FILTER tools INCLUDE REGEX "^dwconv-")
  foreach(tool IN LISTS tools)
    add_executable(DWConv::${tool} ALIAS ${tool})
    list(APPEND exported ${tool})
  endforeach()
endif()

# A project in C alone does not link the C++ library by itself.
target_link_libraries(DWConvRuntime INTERFACE
  "$<$<LINK_LANGUAGE:C>:${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES}>")

if(NOT DWCONV_INSTALL)
  return()
endif()

install(TARGETS ${exported} EXPORT DWConvTargets
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" "${PROJECT_BINARY_DIR}/include/"
  TYPE INCLUDE
  FILES_MATCHING REGEX "\\.(h|h\\.inc|td|fbs)$"
  PATTERN CMakeFiles EXCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/DWConv")
install(EXPORT DWConvTargets NAMESPACE DWConv:: DESTINATION "${package}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/DWConvConfig.cmake.in" package/DWConvConfig.cmake @ONLY)
write_basic_package_version_file(package/DWConvConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${package}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_PACKAGE_NAME dwconv)
  set(CPACK_GENERATOR TZST)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
