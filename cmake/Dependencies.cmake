# Finds every package, then names all the missing ones at once with the command that installs them.
macro(spvflow_need package debian_name)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing_packages ${package})
    string(APPEND missing_debian_names " ${debian_name}")
  endif()
endmacro()

find_package(Threads REQUIRED)
if(CMAKE_CROSSCOMPILING)
  include(HostLibraries)
else()
  spvflow_need(SPIRV-Headers spirv-headers)
  spvflow_need(nlohmann_json nlohmann-json3-dev)
  spvflow_need(asio libasio-dev)
  spvflow_need(fmt libfmt-dev)
  spvflow_need(spdlog libspdlog-dev)
  spvflow_need(CLI11 libcli11-dev)
  spvflow_need(tomlplusplus libtomlplusplus-dev)
  if(SPVFLOW_TESTS)
    spvflow_need(doctest doctest-dev)
  endif()
endif()

if(missing_packages)
  list(JOIN missing_packages ", " missing_packages)
  message(FATAL_ERROR "spvflow needs ${missing_packages}. On Debian or Ubuntu, run:\n"
                      "  sudo apt-get install${missing_debian_names}")
endif()

# These three are used as headers only, so that the program needs no shared library but the system's.
function(spvflow_headers_of name package_target)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE
    $<TARGET_PROPERTY:${package_target},INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${name} INTERFACE ${ARGN})
endfunction()

spvflow_headers_of(fmt_headers fmt::fmt FMT_HEADER_ONLY=1)
spvflow_headers_of(spdlog_headers spdlog::spdlog SPDLOG_FMT_EXTERNAL)
spvflow_headers_of(toml_headers tomlplusplus::tomlplusplus TOML_HEADER_ONLY=1)

if(MINGW)
  target_link_libraries(asio::asio INTERFACE ws2_32 mswsock)
endif()
# asio before 1.24 otherwise takes std::result_of, which only libstdc++ still has in C++20.
target_compile_definitions(asio::asio INTERFACE ASIO_HAS_STD_INVOKE_RESULT=1)
if(EMSCRIPTEN)
  target_compile_definitions(asio::asio INTERFACE ASIO_DISABLE_THREADS)
endif()
