cmake_minimum_required(VERSION 3.25)
project(Engine C)

find_package(DWConv 0.1 REQUIRED)
add_executable(engine engine.c)
target_link_libraries(engine PRIVATE DWConv::CompilerC DWConv::Runtime)
