# A host's project. It fetches vtwin if VTWIN_URL is set, and otherwise looks for an installed one.

cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES C CXX)

if(VTWIN_URL)
  include(FetchContent)
  FetchContent_Declare(vtwin GIT_REPOSITORY ${VTWIN_URL} GIT_TAG ${VTWIN_COMMIT})
  FetchContent_MakeAvailable(vtwin)
else()
  find_package(vtwin 0.1 REQUIRED)
endif()

add_executable(run_file ../../examples/run_file.c)
target_link_libraries(run_file PRIVATE vtwin::host vtwin::static)

add_executable(hello ../../examples/hello.c)
target_link_libraries(hello PRIVATE vtwin::shared)

add_executable(hello_v8 hello_v8.cc)
target_link_libraries(hello_v8 PRIVATE vtwin::v8)
