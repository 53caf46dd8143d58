add_custom_target(dwconv-update-examples
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=$<TARGET_FILE:dwconv-compile>
          "-DEXAMPLES=${PROJECT_SOURCE_DIR}/docs/examples"
          "-DOUTPUT=${PROJECT_SOURCE_DIR}/docs/examples/generated"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/Inputs/emit.cmake"
  VERBATIM)
