add_subdirectory(dwconv-bench)
add_subdirectory(dwconv-compile)
add_subdirectory(dwconv-opt)
add_subdirectory(dwconv-run)
