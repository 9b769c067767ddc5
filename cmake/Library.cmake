# libspvflow, shared and static, with its header, CMake package and pkg-config file. Both are linked from the objects of
# the layers, so nothing is compiled for them alone.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(header "${PROJECT_SOURCE_DIR}/server/library/spvflow.h")

get_property(layers GLOBAL PROPERTY spvflow_layers)
list(REMOVE_ITEM layers cli lsp)

# What the header declares is all that is exported.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(READ "${header}" declarations)
string(REGEX MATCHALL "spvflow_[a-z_]+\\(" exports "${declarations}")
list(TRANSFORM exports REPLACE "\\(" "\n")
list(JOIN exports "" export_lines)

add_library(spvflow_shared SHARED $<TARGET_OBJECTS:library>)
target_link_libraries(spvflow_shared PRIVATE options)
set_target_properties(spvflow_shared PROPERTIES EXPORT_NAME spvflow VERSION ${PROJECT_VERSION} SOVERSION 0)
if(WIN32)
  file(CONFIGURE OUTPUT spvflow.def CONTENT "EXPORTS\n${export_lines}")
  target_sources(spvflow_shared PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/spvflow.def")
elseif(APPLE)
  target_link_options(spvflow_shared PRIVATE "LINKER:-exported_symbol,_spvflow_*")
else()
  file(CONFIGURE OUTPUT spvflow.map CONTENT "{ global: spvflow_*; local: *; };\n")
  target_link_options(spvflow_shared PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/spvflow.map")
endif()
if(SPVFLOW_STATIC AND MINGW)
  target_link_options(spvflow_shared PRIVATE -static)
elseif(SPVFLOW_STATIC AND NOT MSVC)
  target_link_options(spvflow_shared PRIVATE -static-libstdc++ -static-libgcc)
endif()

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT SPVFLOW_SANITIZE)
  # One object in which every other name is local, so that none clashes with a program's own fmt or CLI11.
  list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  add_custom_command(
    OUTPUT spvflow.o
    COMMAND "${CMAKE_LINKER}" -r --force-group-allocation -u spvflow_check --start-group ${archives} --end-group
            -o spvflow.o
    COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=spvflow_* spvflow.o
    DEPENDS ${layers}
    VERBATIM)
  set(objects "${CMAKE_CURRENT_BINARY_DIR}/spvflow.o")
else()
  list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
endif()
add_library(spvflow_static STATIC ${objects})
set_target_properties(spvflow_static PROPERTIES EXPORT_NAME static)

# A C compiler does not link these of its own accord.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES runtime)
if(NOT MSVC)
  list(APPEND runtime pthread)
endif()
if(WIN32)
  list(APPEND runtime ws2_32 mswsock) # the reports' JSON shares an object with the server's sockets
endif()
target_link_libraries(spvflow_static INTERFACE ${runtime})

foreach(kind spvflow_shared spvflow_static)
  set_target_properties(${kind} PROPERTIES OUTPUT_NAME spvflow LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_include_directories(${kind} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/library>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
if(MSVC)
  set_target_properties(spvflow_static PROPERTIES OUTPUT_NAME spvflow_static) # spvflow.lib is the DLL's
endif()
add_custom_target(libraries DEPENDS spvflow_shared spvflow_static)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/spvflow")
install(TARGETS spvflow_shared spvflow_static EXPORT spvflow)
install(FILES "${header}" TYPE INCLUDE)
install(EXPORT spvflow NAMESPACE spvflow:: FILE spvflowConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(spvflowConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/spvflowConfigVersion.cmake" DESTINATION "${package_folder}")

# Its paths start from its own folder, since an archive is unpacked anywhere.
file(RELATIVE_PATH way_to_header "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM runtime PREPEND -l)
list(JOIN runtime " " runtime_flags)
configure_file("${CMAKE_CURRENT_LIST_DIR}/spvflow.pc.in" spvflow.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/spvflow.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
