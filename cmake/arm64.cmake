# A toolchain file for Debian's cross compiler. CMAKE_PREFIX_PATH may name a tree of arm64 libraries.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
