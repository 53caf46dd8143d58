dwconv_add_library(DWConvScheduling
  Problem.cpp
  Profiles.cpp
  SetTarget.cpp
  LINK DWConvDialect)
