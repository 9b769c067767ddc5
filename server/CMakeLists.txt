# The headers in platform/ are the interface. The folder below them implements it for one kind of system, and no other
# layer can include its headers.
spvflow_layer(platform FOLDERS platform USES base Threads::Threads)
file(GLOB system_sources CONFIGURE_DEPENDS platform/posix/*.cpp)
target_sources(platform PRIVATE ${system_sources})
set_source_files_properties(platform/recycler.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # it replaces `new`

# Two shells over the same linter, and what they share. Only the program links both.
spvflow_layer(host FOLDERS host USES platform engine query PRIVATE toml_headers nlohmann_json::nlohmann_json)
target_compile_definitions(host PUBLIC SPVFLOW_VERSION="${PROJECT_VERSION}")
spvflow_layer(lsp FOLDERS lsp USES host protocol PRIVATE spdlog_headers)
spvflow_layer(cli FOLDERS cli USES host protocol PRIVATE CLI11::CLI11)

add_executable(spvflow main.cpp)
target_link_libraries(spvflow PRIVATE cli lsp)
set_target_properties(spvflow PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(SPVFLOW_STATIC)
  target_link_options(spvflow PRIVATE -static)
endif()
