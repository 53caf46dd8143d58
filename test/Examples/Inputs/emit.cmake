# Replaces OUTPUT with the kernels that COMPILER makes of each example in EXAMPLES.

file(REMOVE_RECURSE "${OUTPUT}")
file(GLOB examples "${EXAMPLES}/*.mlir")
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  set(folder "${OUTPUT}/${name}")
  file(MAKE_DIRECTORY "${folder}")
  execute_process(
    COMMAND "${COMPILER}" "${example}" -o "${folder}/example.dwk" "--emit-dir=${folder}"
    COMMAND_ERROR_IS_FATAL ANY)
  file(REMOVE "${folder}/example.dwk" "${folder}/launch.h" "${folder}/manifest.json")
endforeach()
