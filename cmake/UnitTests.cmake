# Each tests/unit/NAME_test.c is a cmocka program, build/tests/NAME_test. The target `unit_tests` builds all
# of them, and ctest runs them.

find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(STATUS "cmocka is missing, so there are no unit tests. On Debian: apt-get install libcmocka-dev")
  return()
endif()

enable_testing()

# An archive, so that a test links only the layers that it uses.
add_library(vtwin_internals STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:vtwin_engine>)
set_target_properties(vtwin_internals PROPERTIES LINKER_LANGUAGE C)
target_include_directories(vtwin_internals INTERFACE src include)
target_link_libraries(vtwin_internals INTERFACE ${GMP_LIBRARY} m Threads::Threads)

add_custom_target(unit_tests)
file(GLOB unit_test_sources CONFIGURE_DEPENDS tests/unit/*_test.c)
foreach(source ${unit_test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
  target_link_libraries(${name} PRIVATE vtwin_internals ${CMOCKA_LIBRARY})
  add_dependencies(unit_tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endforeach()

foreach(function guard_alloc guard_charge guard_try_calloc guard_try_charge heap_alloc_slow heap_try_alloc_slow
                 isolate_destroy)
  target_link_options(faults_test PRIVATE LINKER:--wrap=${function})
endforeach()

target_link_libraries(containment_test PRIVATE vtwin_host vtwin_internals)

include(cmake/FuzzTargets.cmake)
