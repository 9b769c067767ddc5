# spvflow_layer(NAME [COLD] FOLDERS folder... [USES layer-or-library...] [PRIVATE library...])
#
# A library of the sources in the folders. It can include its own headers and those of the layers that it uses, and no
# others: no target has the source tree on its include path, only a folder of forwarding headers for each layer.
#
# A COLD layer has no part in checking a valid module, so it is optimised less, and builds in half the time.
function(spvflow_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "COLD" "" "FOLDERS;USES;PRIVATE")
  set(forwarders "${PROJECT_BINARY_DIR}/include/${name}")
  add_library(${name} STATIC)
  set_property(GLOBAL APPEND PROPERTY spvflow_layers ${name})
  foreach(folder IN LISTS layer_FOLDERS)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    target_sources(${name} PRIVATE ${sources})
    cmake_path(GET folder FILENAME unity_group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unity_group})
    file(GLOB headers CONFIGURE_DEPENDS "${folder}/*.h" "${folder}/*.inc")
    foreach(header IN LISTS headers)
      cmake_path(RELATIVE_PATH header BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE spelling)
      file(CONFIGURE OUTPUT "${forwarders}/${spelling}" CONTENT "#include \"@header@\"\n" @ONLY)
    endforeach()
  endforeach()
  if(layer_COLD AND NOT MSVC AND NOT EMSCRIPTEN)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  if(SPVFLOW_QUICK)
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP) # an edit then recompiles one folder
  endif()
  target_include_directories(${name} PUBLIC "${forwarders}")
  target_link_libraries(${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
endfunction()
