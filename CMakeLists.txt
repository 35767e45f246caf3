cmake_minimum_required(VERSION 3.21)
project(vtwin VERSION 0.1.0 LANGUAGES C)

option(VTWIN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(VTWIN_LIBFUZZER "Instrument for libFuzzer and for line coverage; needs Clang" OFF)
option(VTWIN_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
include(cmake/Flags.cmake)

find_package(Threads REQUIRED)
find_path(GMP_INCLUDE_DIR gmp.h)
find_library(GMP_LIBRARY gmp)
find_library(GMP_STATIC_LIBRARY libgmp.a)
if(NOT GMP_INCLUDE_DIR OR NOT GMP_LIBRARY)
  message(FATAL_ERROR "GMP is missing. On Debian: apt-get install libgmp-dev")
endif()

# The engine is compiled once. Both libraries and the unit tests are linked from these objects.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
add_library(vtwin_engine OBJECT ${engine_sources})
set_target_properties(vtwin_engine PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(vtwin_engine PRIVATE src include ${GMP_INCLUDE_DIR})
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Both passes merge the handlers' indirect jumps into one, which defeats branch prediction.
  set_source_files_properties(src/interpreter/interpreter.c PROPERTIES COMPILE_OPTIONS "-fno-gcse;-fno-crossjumping;$<$<CONFIG:Debug>:-Og>")
endif()

include(cmake/Libraries.cmake)
include(cmake/Shell.cmake)

if(VTWIN_EXAMPLES)
  file(GLOB example_sources CONFIGURE_DEPENDS examples/*.c)
  foreach(source ${example_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE vtwin_host vtwin_shared)
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY examples)
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/UnitTests.cmake)
endif()
