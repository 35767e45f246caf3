# The `vtwin` command.

file(GLOB shell_sources CONFIGURE_DEPENDS shell/*.c)
add_executable(vtwin_shell ${shell_sources})
set_target_properties(vtwin_shell PROPERTIES OUTPUT_NAME vtwin)
target_include_directories(vtwin_shell PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(vtwin_shell PRIVATE vtwin_host)

if(CMAKE_BUILD_TYPE STREQUAL "Debug")
  # Skips the merge, for a quicker edit and run.
  target_sources(vtwin_shell PRIVATE $<TARGET_OBJECTS:vtwin_engine>)
else()
  add_dependencies(vtwin_shell vtwin_static)
  target_link_libraries(vtwin_shell PRIVATE $<TARGET_FILE:vtwin_static>)
endif()

# Start-up time is mostly the loader's: each shared library, and each pointer in the builtins' tables that
# a position-independent executable would have to relocate.
if(GMP_STATIC_LIBRARY)
  target_link_libraries(vtwin_shell PRIVATE ${GMP_STATIC_LIBRARY} m Threads::Threads)
else()
  target_link_libraries(vtwin_shell PRIVATE ${GMP_LIBRARY} m Threads::Threads)
endif()

# libuv is linked statically where it can be, for the same reason. libedit is opened when the REPL starts.
find_path(UV_INCLUDE_DIR uv.h)
find_library(UV_LIBRARY NAMES libuv_a.a libuv.a uv)
find_path(EDIT_INCLUDE_DIR histedit.h)
if(NOT UV_INCLUDE_DIR OR NOT UV_LIBRARY OR NOT EDIT_INCLUDE_DIR)
  message(FATAL_ERROR "The shell needs libuv and libedit. On Debian: apt-get install libuv1-dev libedit-dev")
endif()
target_include_directories(vtwin_shell SYSTEM PRIVATE ${UV_INCLUDE_DIR} ${EDIT_INCLUDE_DIR})
target_link_options(vtwin_shell PRIVATE -no-pie)

# Addons expect the program that loads them to define Node-API, and all of libuv.
target_link_libraries(vtwin_shell PRIVATE -Wl,--whole-archive ${UV_LIBRARY} -Wl,--no-whole-archive ${CMAKE_DL_LIBS})
foreach(prefix napi node_api uv)
  target_link_options(vtwin_shell PRIVATE LINKER:--export-dynamic-symbol=${prefix}_*)
endforeach()
