# The headers in platform/ are the interface. Each folder below them implements it for one kind of system, and no other
# layer can include its headers.
spvflow_layer(platform FOLDERS platform USES base Threads::Threads)
if(WIN32)
  file(GLOB system_sources CONFIGURE_DEPENDS platform/windows/*.cpp)
  list(FILTER system_sources EXCLUDE REGEX "/wildcards\\.cpp$") # it is the program's own, and no library's
elseif(EMSCRIPTEN)
  # Its library has POSIX's files, in memory.
  file(GLOB system_sources CONFIGURE_DEPENDS platform/web/*.cpp platform/posix/*.cpp)
  list(FILTER system_sources EXCLUDE REGEX "/posix/(process|uris)\\.cpp$")
else()
  file(GLOB system_sources CONFIGURE_DEPENDS platform/posix/*.cpp)
endif()
target_sources(platform PRIVATE ${system_sources})

# The shells over the linter, and what they share. The program links two of them, and libspvflow the third.
spvflow_layer(host COLD FOLDERS host USES platform engine query PRIVATE grammar_json toml_headers nlohmann_json::nlohmann_json)
target_compile_definitions(host PUBLIC SPVFLOW_VERSION="${PROJECT_VERSION}")
spvflow_layer(lsp COLD FOLDERS lsp USES host protocol PRIVATE spdlog_headers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(lsp PRIVATE -Wno-maybe-uninitialized) # at some levels it doubts std::stop_source's own code
endif()

set(stack_bytes 8388608) # what Linux gives; toml++ recurses on a key's parts
if(EMSCRIPTEN)
  add_executable(spvflow wasm/main.cpp)
  target_link_libraries(spvflow PRIVATE lsp spdlog_headers embind)
  target_link_options(spvflow PRIVATE --no-entry -sMODULARIZE -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 -sASSERTIONS=0
    -sINCOMING_MODULE_JS_API=wasmBinary,locateFile,printErr -sEXPORTED_RUNTIME_METHODS=FS
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=${stack_bytes})
else()
  spvflow_layer(report COLD FOLDERS report USES host protocol)
  spvflow_layer(options COLD FOLDERS options USES report CLI11::CLI11)
  spvflow_layer(library COLD FOLDERS library USES options)
  include(Library)
  spvflow_layer(cli COLD FOLDERS cli USES options)
  add_executable(spvflow main.cpp)
  target_link_libraries(spvflow PRIVATE cli lsp)
  include(StandIns)
endif()
set_target_properties(spvflow PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(MSVC)
  target_sources(spvflow PRIVATE platform/windows/spvflow.manifest)
  target_link_options(spvflow PRIVATE /STACK:${stack_bytes} setargv.obj)
elseif(WIN32)
  enable_language(RC)
  target_sources(spvflow PRIVATE platform/windows/manifest.rc platform/windows/wildcards.cpp)
  target_link_options(spvflow PRIVATE -Wl,--stack,${stack_bytes})
endif()
if(SPVFLOW_STATIC AND NOT MSVC)
  target_link_options(spvflow PRIVATE -static)
endif()
