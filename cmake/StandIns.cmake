# The links spirv-as, spirv-val and spirv-dis, in libexec/spvflow of the build folder and of each package. That folder is
# off PATH, so they stand in for Khronos' tools only where a script asks for it. Windows gets copies.
include(GNUInstallDirs)
set(built_links "${PROJECT_BINARY_DIR}/libexec/spvflow")
set(packaged_links "${CMAKE_CURRENT_BINARY_DIR}/links")
file(MAKE_DIRECTORY "${built_links}" "${packaged_links}")
file(RELATIVE_PATH way_to_program "${CMAKE_INSTALL_FULL_LIBEXECDIR}/spvflow" "${CMAKE_INSTALL_FULL_BINDIR}/spvflow")
foreach(tool spirv-as spirv-val spirv-dis)
  if(WIN32)
    add_custom_command(TARGET spvflow POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:spvflow>" "${built_links}/${tool}.exe")
    install(PROGRAMS "${built_links}/${tool}.exe" DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/spvflow")
  else()
    file(CREATE_LINK ../../spvflow "${built_links}/${tool}" SYMBOLIC)
    file(CREATE_LINK "${way_to_program}" "${packaged_links}/${tool}" SYMBOLIC)
    install(FILES "${packaged_links}/${tool}" DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/spvflow")
  endif()
endforeach()
