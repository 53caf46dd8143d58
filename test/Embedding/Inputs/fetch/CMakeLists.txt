cmake_minimum_required(VERSION 3.25)
project(App C CXX)

include(FetchContent)
set(DWCONV_BUILD_COMPILER OFF)
FetchContent_Declare(DWConv GIT_REPOSITORY "${DWCONV_URL}" GIT_TAG main)
FetchContent_MakeAvailable(DWConv)
add_executable(app app.c)
target_link_libraries(app PRIVATE DWConv::Runtime)
