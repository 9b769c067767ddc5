# Two shells over the same linter, and what both need of the machine: files, configuration and other programs.
file(GLOB host_sources CONFIGURE_DEPENDS host/*.cpp)
add_library(host STATIC ${host_sources})
target_link_libraries(host PUBLIC rules PRIVATE toml_headers)

file(GLOB lsp_sources CONFIGURE_DEPENDS lsp/*.cpp)
add_library(lsp STATIC ${lsp_sources})
target_link_libraries(lsp PUBLIC host protocol PRIVATE spdlog_headers)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(spvflow ${cli_sources})
target_link_libraries(spvflow PRIVATE lsp CLI11::CLI11)
set_target_properties(spvflow PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(host PUBLIC SPVFLOW_VERSION="${PROJECT_VERSION}")
if(SPVFLOW_STATIC)
  target_link_options(spvflow PRIVATE -static)
endif()
