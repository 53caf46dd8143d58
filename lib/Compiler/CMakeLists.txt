dwconv_add_library(DWConvCompiler
  Compile.cpp
  DeviceTarget.cpp
  Export/Export.cpp
  Export/LaunchHeader.cpp
  Export/Manifest.cpp
  Parse.cpp
  Pipeline.cpp
  Registration.cpp
  LINK DWConvWriter DWConvImport DWConvLegalize DWConvPacking DWConvScheduling
       DWConvTarget DWConvTiling DWConvToHost DWConvToLinalg DWConvToSPIRV
       DWConvTuningDatabase)

# Apart, because the lowerings for hosts write artifacts too.
dwconv_add_library(DWConvWriter
  Writer/Function.cpp
  Writer/MemoryPlan.cpp
  Writer/Shapes.cpp
  Writer/Size.cpp
  Writer/Standalone.cpp
  Writer/Tables.cpp
  Writer/Writer.cpp
  LINK DWConvArtifact DWConvPacking DWConvTarget)
