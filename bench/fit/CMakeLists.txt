dwconv_add_program(dwconv-fit
  dwconv-fit.cpp
  Fit.cpp
  Timings.cpp
  LINK DWConvLayers DWConvScheduling)
# The cost model is no part of the libraries' interface.
target_include_directories(dwconv-fit PRIVATE "${PROJECT_SOURCE_DIR}/lib")
