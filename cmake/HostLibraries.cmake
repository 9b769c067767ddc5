# Every library is used as headers alone, so a cross build borrows those of this machine. It sees them through a folder
# of links, since the folder that they are in also has this machine's C library.
set(borrowed "${PROJECT_BINARY_DIR}/borrowed")
file(MAKE_DIRECTORY "${borrowed}")

function(spvflow_borrow target folder debian_name)
  find_path(host_folder NAMES ${folder} PATHS "${SPIRV-Headers_DIR}/../../../include" /usr/local/include /usr/include
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT host_folder)
    message(FATAL_ERROR "spvflow needs ${folder}/. On Debian or Ubuntu, run:\n  sudo apt-get install ${debian_name}")
  endif()
  file(CREATE_LINK "${host_folder}/${folder}" "${borrowed}/${folder}" SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${borrowed}")
endfunction()

spvflow_borrow(SPIRV-Headers::SPIRV-Headers spirv spirv-headers)
spvflow_borrow(nlohmann_json::nlohmann_json nlohmann nlohmann-json3-dev)
spvflow_borrow(asio::asio asio libasio-dev)
spvflow_borrow(fmt::fmt fmt libfmt-dev)
spvflow_borrow(spdlog::spdlog spdlog libspdlog-dev)
spvflow_borrow(CLI11::CLI11 CLI libcli11-dev)
spvflow_borrow(tomlplusplus::tomlplusplus toml++ libtomlplusplus-dev)
if(SPVFLOW_TESTS)
  spvflow_borrow(doctest::doctest doctest doctest-dev)
endif()
