dwconv_add_library(DWConvScheduling
  Candidates.cpp
  ChooseSchedules.cpp
  CostModel.cpp
  Geometry.cpp
  Legality.cpp
  MatrixPlan.cpp
  Problem.cpp
  Profiles.cpp
  RandomSchedule.cpp
  Ranking.cpp
  SetTarget.cpp
  Slices.cpp
  Workload.cpp
  LINK DWConvDialect)
