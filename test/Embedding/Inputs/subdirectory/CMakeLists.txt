cmake_minimum_required(VERSION 3.25)
project(Host C CXX)

find_package(MLIR REQUIRED CONFIG)
# Makes it an error for dwconv to look for an MLIR of its own.
set(CMAKE_DISABLE_FIND_PACKAGE_MLIR ON)

add_subdirectory("${DWCONV_SOURCE}" dwconv EXCLUDE_FROM_ALL)
add_executable(host host.cpp)
target_include_directories(host PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(host PRIVATE DWConv::Dialect MLIR LLVM)
