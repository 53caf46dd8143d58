cmake_minimum_required(VERSION 3.25)
project(Host C CXX)

find_package(MLIR REQUIRED CONFIG)
find_package(DWConv 0.1 REQUIRED)
add_executable(host host.cpp)
target_include_directories(host PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(host PRIVATE DWConv::Compiler MLIR LLVM)
