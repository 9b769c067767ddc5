# Finds every package, then names all the missing ones at once with the command that installs them.

# Every library is used as headers alone, so a cross build borrows those of this machine. It sees them through a folder
# of links, since the folder that they are in also has this machine's C library.
function(spvflow_borrow_folder host_folder folder target)
  set(borrowed "${PROJECT_BINARY_DIR}/borrowed")
  file(MAKE_DIRECTORY "${borrowed}")
  file(CREATE_LINK "${host_folder}/${folder}" "${borrowed}/${folder}" SYMBOLIC)
  target_include_directories(${target} SYSTEM INTERFACE "${borrowed}")
endfunction()

function(spvflow_borrow package folder)
  find_path(host_folder NAMES ${folder} PATHS /usr/local/include /usr/include
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(host_folder)
    add_library(${package}::${package} INTERFACE IMPORTED)
    spvflow_borrow_folder("${host_folder}" ${folder} ${package}::${package})
    set(${package}_FOUND TRUE PARENT_SCOPE)
  endif()
endfunction()

macro(spvflow_need package folder debian_name)
  if(CMAKE_CROSSCOMPILING)
    spvflow_borrow(${package} ${folder})
  else()
    find_package(${package} QUIET)
  endif()
  if(NOT ${package}_FOUND)
    list(APPEND missing_packages ${package})
    string(APPEND missing_debian_names " ${debian_name}")
  endif()
endmacro()

find_package(Threads REQUIRED)
spvflow_need(nlohmann_json nlohmann nlohmann-json3-dev)
spvflow_need(asio asio libasio-dev)
spvflow_need(fmt fmt libfmt-dev)
spvflow_need(spdlog spdlog libspdlog-dev)
spvflow_need(CLI11 CLI libcli11-dev)
spvflow_need(tomlplusplus toml++ libtomlplusplus-dev)
spvflow_need(utf8cpp utf8cpp libutfcpp-dev)
if(NOT SPVFLOW_TABLE_GENERATOR)
  spvflow_need(pugixml pugixml.hpp libpugixml-dev) # only a generator links it
endif()
if(SPVFLOW_TESTS)
  spvflow_need(doctest doctest doctest-dev)
endif()

if(missing_packages)
  list(JOIN missing_packages ", " missing_packages)
  message(FATAL_ERROR "spvflow needs ${missing_packages}. On Debian or Ubuntu, run:\n"
                      "  sudo apt-get install${missing_debian_names}")
endif()

include(SpirvHeaders)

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

# Its target has a namespace only from version 4 on. Sources include <utf8.h>, which is within the borrowed folder.
if(CMAKE_CROSSCOMPILING)
  target_include_directories(utf8cpp::utf8cpp SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/borrowed/utf8cpp")
elseif(NOT TARGET utf8cpp::utf8cpp)
  add_library(utf8cpp::utf8cpp ALIAS utf8cpp)
endif()

if(MINGW)
  target_link_libraries(asio::asio INTERFACE ws2_32 mswsock)
endif()
# asio before 1.24 otherwise takes std::result_of, which only libstdc++ still has in C++20.
target_compile_definitions(asio::asio INTERFACE ASIO_HAS_STD_INVOKE_RESULT=1)
if(EMSCRIPTEN)
  target_compile_definitions(asio::asio INTERFACE ASIO_DISABLE_THREADS)
endif()
