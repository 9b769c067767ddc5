# Two shells over the same linter, and what both need of the machine: files, configuration and other programs.
spvflow_layer(host FOLDERS host USES rules query PRIVATE toml_headers)
target_compile_definitions(host PUBLIC SPVFLOW_VERSION="${PROJECT_VERSION}")
spvflow_layer(lsp FOLDERS lsp USES host protocol PRIVATE spdlog_headers)
spvflow_layer(cli FOLDERS cli USES lsp PRIVATE CLI11::CLI11)

add_executable(spvflow main.cpp)
target_link_libraries(spvflow PRIVATE cli CLI11::CLI11)
set_target_properties(spvflow PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(SPVFLOW_STATIC)
  target_link_options(spvflow PRIVATE -static)
endif()
