get_target_property(spirv_include SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
set(core_grammar "${spirv_include}/spirv/unified1/spirv.core.grammar.json")
file(GLOB extended_grammars "${spirv_include}/spirv/unified1/extinst.*.grammar.json")
set(generated "${PROJECT_BINARY_DIR}/generated/analysis/grammar")

add_executable(generate_tables grammar/generate_tables.cpp)
target_link_libraries(generate_tables PRIVATE nlohmann_json::nlohmann_json fmt_headers)
# It runs for a moment, once: optimising it would only lengthen the build.
target_compile_options(generate_tables PRIVATE -O0 -fno-sanitize=all)
add_custom_command(
  OUTPUT "${generated}/op.inc" "${generated}/tables.inc"
  COMMAND ${CMAKE_COMMAND} -E make_directory "${generated}"
  COMMAND generate_tables "${generated}" "${core_grammar}" ${extended_grammars}
  DEPENDS generate_tables "${core_grammar}" ${extended_grammars}
  COMMENT "Generating tables from the SPIR-V grammar")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "generate_tables.cpp$")
add_library(analysis STATIC ${sources} "${generated}/op.inc" "${generated}/tables.inc")
target_link_libraries(analysis PUBLIC fmt_headers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In a unity build GCC otherwise runs out of its allowance, and stops inlining even push_back.
  target_compile_options(analysis PRIVATE --param=inline-unit-growth=120)
endif()
