dwconv_add_library(DWConvScheduling
  ChooseSchedules.cpp
  Problem.cpp
  Profiles.cpp
  Schedules.cpp
  SetTarget.cpp
  LINK DWConvDialect)
