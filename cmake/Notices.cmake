# Libraries are compiled into the program, so their licences go with every package. The texts are the distribution's.
set(notices_file "${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt")
file(WRITE "${notices_file}" "spvflow contains tables made from SPIRV-Headers (The Khronos Group Inc., MIT licence), "
                             "and code of the libraries below.\n")

function(spvflow_notice library debian_name)
  set(text "See that library's own licence.\n")
  if(EXISTS "/usr/share/doc/${debian_name}/copyright")
    file(READ "/usr/share/doc/${debian_name}/copyright" text)
  endif()
  file(APPEND "${notices_file}" "\n==== ${library} ====\n\n${text}")
endfunction()

spvflow_notice(asio libasio-dev)
spvflow_notice(CLI11 libcli11-dev)
spvflow_notice(fmt libfmt-dev)
spvflow_notice(nlohmann-json nlohmann-json3-dev)
spvflow_notice(spdlog libspdlog-dev)
spvflow_notice(toml++ libtomlplusplus-dev)
if(SPVFLOW_STATIC)
  spvflow_notice("the GNU C Library" libc6-dev)
endif()
