# For find_package(vtwin): defines vtwin::static, vtwin::shared, vtwin::host and vtwin::v8.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/vtwinTargets.cmake)
