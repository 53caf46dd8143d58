find_program(DWCONV_MSL_HOST_CXX NAMES clang++-22 clang++
  DOC "The clang that compiles MSL for the CPU at run time")

# The files in Guest/ are compiled with each kernel, so the library holds their text.
foreach(file IN ITEMS metal_stdlib Harness.inc)
  string(MAKE_C_IDENTIFIER ${file} variable)
  file(READ Guest/${file} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Guest/${file})
endforeach()
configure_file(Guest.inc.in "${PROJECT_BINARY_DIR}/include/dwconv/MslHost/Guest.inc" @ONLY)

target_sources(DWConvRuntime PRIVATE
  Device.cpp
  Executable.cpp
  Signature.cpp)
