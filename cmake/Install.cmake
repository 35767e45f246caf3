# `cmake --install` and `cpack`. No installed file names its prefix, so the tree can be moved.

include(CMakePackageConfigHelpers)

install(TARGETS vtwin_static vtwin_shared vtwin_host vtwin_v8 EXPORT vtwin ARCHIVE DESTINATION lib LIBRARY DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/vtwin RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/vtwin FILES_MATCHING PATTERN *.md)
if(VTWIN_SHELL)
  install(TARGETS vtwin_shell RUNTIME DESTINATION bin)
  install(FILES shell/vtwin.1 DESTINATION share/man/man1)
endif()

install(EXPORT vtwin NAMESPACE vtwin:: FILE vtwinTargets.cmake DESTINATION lib/cmake/vtwin)
write_basic_package_version_file(vtwinConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/vtwinConfig.cmake ${PROJECT_BINARY_DIR}/vtwinConfigVersion.cmake DESTINATION lib/cmake/vtwin)

foreach(package vtwin vtwin-v8)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION lib/pkgconfig)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The vtwin authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The shell, the libraries, the C API and a v8.h for C++ hosts.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgmp-dev, pkg-config")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libedit2) # which the REPL opens by name
if(ICU_MAJOR_VERSION)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libicu${ICU_MAJOR_VERSION}") # as Intl does
endif()
string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", tzdata")
set(CPACK_STRIP_FILES ON)
include(CPack)
