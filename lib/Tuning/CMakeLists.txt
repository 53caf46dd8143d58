# The compiler reads databases, and the tuner that writes them runs the compiler.
dwconv_add_library(DWConvTuningDatabase
  ApplyTuning.cpp
  Database.cpp
  LINK DWConvLayers DWConvScheduling)

dwconv_add_library(DWConvTuning
  Benchmark.cpp
  BuildQueue.cpp
  Contests.cpp
  Heater.cpp
  Judge.cpp
  Rotation.cpp
  SpotCheck.cpp
  Stopwatch.cpp
  Subject.cpp
  Workload.cpp
  LINK DWConvCompiler DWConvExecution DWConvLayerArguments DWConvTuningDatabase)
