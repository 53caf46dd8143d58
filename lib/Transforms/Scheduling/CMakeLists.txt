dwconv_add_library(DWConvScheduling
  ChooseSchedules.cpp
  Geometry.cpp
  MatrixPlan.cpp
  Problem.cpp
  Profiles.cpp
  Schedules.cpp
  SetTarget.cpp
  Slices.cpp
  LINK DWConvDialect)
