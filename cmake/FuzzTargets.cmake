# Each target in tests/fuzz/ has a file of seeds, and becomes build/tests/NAME_fuzz. With VTWIN_LIBFUZZER that is a
# libFuzzer program. Otherwise it replays the seeds and mutations of them, as one of the unit tests.

if(VTWIN_LIBFUZZER)
  # Clang takes many minutes to instrument the dispatch loop, which parses nothing.
  set_source_files_properties(src/interpreter/interpreter.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()

add_custom_target(fuzz_targets)
add_dependencies(unit_tests fuzz_targets)
file(GLOB seed_files CONFIGURE_DEPENDS tests/fuzz/seeds/*.txt)
foreach(seeds ${seed_files})
  get_filename_component(name ${seeds} NAME_WE)
  add_executable(${name}_fuzz EXCLUDE_FROM_ALL tests/fuzz/${name}.c)
  set_target_properties(${name}_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
  target_link_libraries(${name}_fuzz PRIVATE vtwin_internals)
  add_dependencies(fuzz_targets ${name}_fuzz)
  if(VTWIN_LIBFUZZER)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${name}_fuzz PRIVATE tests/fuzz/replay.c)
    add_test(NAME ${name}_fuzz COMMAND ${name}_fuzz ${seeds} 3000)
    set_tests_properties(${name}_fuzz PROPERTIES TIMEOUT 120)
  endif()
endforeach()
