dwconv_add_library(DWConvScheduling
  Candidates.cpp
  ChooseSchedules.cpp
  CostModel.cpp
  Footprint.cpp
  Geometry.cpp
  Legality.cpp
  Machine.cpp
  MatrixPlan.cpp
  Problem.cpp
  Profiles.cpp
  RandomSchedule.cpp
  Ranking.cpp
  SetTarget.cpp
  Slices.cpp
  Workload.cpp
  LINK DWConvDialect)
