# The libraries, as the targets vtwin::static, vtwin::shared, vtwin::host and vtwin::v8. None defines a global
# name but vt_*, and those of Node-API.

# Internal names have no prefix, and an archive of the objects would offer them to the host's linker.
# So the objects are merged into one, in which all other symbols are then made local.
function(add_merged_library name objects)
  set(merged ${PROJECT_BINARY_DIR}/${name}.o)
  add_custom_command(
    OUTPUT ${merged}
    COMMAND ${CMAKE_LINKER} -r -T ${PROJECT_SOURCE_DIR}/cmake/merge.ld -o ${merged} $<TARGET_OBJECTS:${objects}>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=vt_* --keep-global-symbol=napi_*
            --keep-global-symbol=node_api_* ${merged}
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
    COMMENT "Merging the objects of ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${name} STATIC ${merged})
endfunction()

add_merged_library(vtwin_static vtwin_engine)
target_link_libraries(vtwin_static INTERFACE $<BUILD_INTERFACE:${GMP_LIBRARY}> $<INSTALL_INTERFACE:gmp> m Threads::Threads)

add_library(vtwin_shared SHARED $<TARGET_OBJECTS:vtwin_engine>)
set_target_properties(vtwin_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(vtwin_shared PRIVATE ${GMP_LIBRARY} m Threads::Threads)
target_link_options(vtwin_shared PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(vtwin_static vtwin_shared PROPERTIES OUTPUT_NAME vtwin)

# It works with either of the two above, so it names neither.
file(GLOB host_sources CONFIGURE_DEPENDS host/*.c)
add_library(vtwin_host_objects OBJECT ${host_sources})
set_target_properties(vtwin_host_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(vtwin_host_objects PRIVATE include .)
add_merged_library(vtwin_host vtwin_host_objects)
target_link_libraries(vtwin_host INTERFACE m)

foreach(target vtwin_static vtwin_shared vtwin_host)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:include>)
endforeach()

add_library(vtwin_v8 INTERFACE)
target_include_directories(vtwin_v8 INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/vtwin/compat>
                                              $<INSTALL_INTERFACE:include/vtwin/compat>)
target_compile_features(vtwin_v8 INTERFACE cxx_std_17)
target_link_libraries(vtwin_v8 INTERFACE vtwin_static)

foreach(name static shared host v8)
  add_library(vtwin::${name} ALIAS vtwin_${name})
  set_target_properties(vtwin_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
