# libvtwin.a, libvtwin.so and libvtwin_host.a. The first two define no global name but vt_*.

# Internal names have no prefix, and an archive of the objects would offer them to the host's linker.
# So the objects are merged into one, whose hidden symbols are then made local.
set(merged_object ${PROJECT_BINARY_DIR}/vtwin.o)
add_custom_command(
  OUTPUT ${merged_object}
  COMMAND ${CMAKE_LINKER} -r -o ${merged_object} $<TARGET_OBJECTS:vtwin_engine>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=vt_* ${merged_object}
  DEPENDS vtwin_engine $<TARGET_OBJECTS:vtwin_engine>
  COMMENT "Merging the engine's objects"
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(vtwin_static STATIC ${merged_object})
set_target_properties(vtwin_static PROPERTIES OUTPUT_NAME vtwin LINKER_LANGUAGE C)
target_include_directories(vtwin_static INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(vtwin_static INTERFACE ${GMP_LIBRARY} m Threads::Threads)

add_library(vtwin_shared SHARED $<TARGET_OBJECTS:vtwin_engine>)
set_target_properties(vtwin_shared PROPERTIES OUTPUT_NAME vtwin LINKER_LANGUAGE C VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(vtwin_shared INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(vtwin_shared PRIVATE ${GMP_LIBRARY} m Threads::Threads)
target_link_options(vtwin_shared PRIVATE LINKER:-Bsymbolic-functions)

file(GLOB host_sources CONFIGURE_DEPENDS host/*.c)
add_library(vtwin_host STATIC ${host_sources})
set_target_properties(vtwin_host PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(vtwin_host PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(vtwin_host PRIVATE m)
