# Compiler and linker flags for every target.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_FLAGS_DEBUG "-O0 -g -DVT_DEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Stack traces follow frame pointers, and a cell is read through several struct types.
add_compile_options(-Wall -Wextra -Wno-unused-parameter -fno-omit-frame-pointer -fno-strict-aliasing
                    -ffp-contract=off -fno-math-errno -fvisibility=hidden -fno-semantic-interposition)
# Rows of tables leave out their trailing zeros, which GCC accepts after a designator.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-missing-field-initializers>)
add_compile_definitions(_GNU_SOURCE)
if(VTWIN_WERROR OR (PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL "Debug"))
  add_compile_options(-Werror)
endif()
# Inside a project that has chosen no build type.
add_compile_options($<$<CONFIG:>:-O2>)

if(VTWIN_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

if(VTWIN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  # Finding uses after return moves locals to a fake stack, where the collector would not see them.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    add_compile_options(--param=asan-use-after-return=0)
  else()
    add_compile_options(-fsanitize-address-use-after-return=never)
  endif()
endif()

if(VTWIN_LIBFUZZER)
  add_compile_options(-O1 -fsanitize=fuzzer-no-link -fprofile-instr-generate -fcoverage-mapping)
  add_link_options(-fprofile-instr-generate)
endif()

if(CMAKE_BUILD_TYPE STREQUAL "Debug")
  find_program(LLD_PROGRAM ld.lld)
  if(LLD_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
    add_link_options(-fuse-ld=lld)
  endif()
endif()
