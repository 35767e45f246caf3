cmake_minimum_required(VERSION 3.21)
project(vtwin VERSION 0.1.0 DESCRIPTION "An embeddable JavaScript engine" LANGUAGES C)

option(VTWIN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(VTWIN_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(VTWIN_LIBFUZZER "Instrument for libFuzzer and for line coverage; needs Clang" OFF)
option(VTWIN_WERROR "Make warnings errors, as they always are in a Debug build of this project" OFF)
option(VTWIN_ICU "Offer Intl, named time zones and calendars, if ICU's headers are found" ON)
option(VTWIN_SHELL "Build the shell" ${PROJECT_IS_TOP_LEVEL})
option(VTWIN_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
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
file(GLOB_RECURSE engine_headers CONFIGURE_DEPENDS src/*.h src/*.inc)
add_custom_command(
  OUTPUT source_digest.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/src -DOUTPUT=source_digest.c -P
          ${PROJECT_SOURCE_DIR}/cmake/SourceDigest.cmake
  DEPENDS ${engine_sources} ${engine_headers}
  VERBATIM)
add_library(vtwin_engine OBJECT ${engine_sources} ${PROJECT_BINARY_DIR}/source_digest.c)
set_target_properties(vtwin_engine PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(vtwin_engine PRIVATE src include ${GMP_INCLUDE_DIR})
include(cmake/Icu.cmake)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Both passes merge the handlers' indirect jumps into one, which defeats branch prediction.
  set_source_files_properties(src/interpreter/interpreter.c PROPERTIES COMPILE_OPTIONS "-fno-gcse;-fno-crossjumping;$<$<CONFIG:Debug>:-Og>")
endif()

include(cmake/Libraries.cmake)
if(VTWIN_SHELL)
  include(cmake/Shell.cmake)
endif()

if(VTWIN_EXAMPLES)
  file(GLOB example_sources CONFIGURE_DEPENDS examples/*.c)
  foreach(source ${example_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE vtwin::host vtwin::shared Threads::Threads)
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY examples)
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/UnitTests.cmake)
  include(cmake/Install.cmake)
endif()
