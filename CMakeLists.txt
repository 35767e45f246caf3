cmake_minimum_required(VERSION 3.20)
project(vtwin VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_DEBUG "-O0 -g -DVT_DEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Stack traces follow frame pointers, and a cell is read through several struct types.
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Werror -fno-omit-frame-pointer -fno-strict-aliasing
                    -ffp-contract=off -fvisibility=hidden)
add_compile_definitions(_GNU_SOURCE)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
add_library(engine OBJECT ${engine_sources})
target_include_directories(engine PUBLIC src include)
