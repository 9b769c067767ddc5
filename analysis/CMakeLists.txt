if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In a unity build GCC otherwise runs out of its allowance, and stops inlining even push_back.
  add_compile_options(--param=inline-unit-growth=120)
endif()

spvflow_layer(base FOLDERS base USES fmt_headers)
spvflow_layer(grammar FOLDERS grammar USES base)
spvflow_layer(source FOLDERS source USES grammar)
spvflow_layer(syntax FOLDERS syntax USES grammar)
spvflow_layer(model FOLDERS model USES source syntax SPIRV-Headers::SPIRV-Headers)
spvflow_layer(flow FOLDERS flow flow/divergence USES model)
spvflow_layer(rewrite FOLDERS rewrite rewrite/structurize USES flow)
spvflow_layer(blame FOLDERS blame USES rewrite)
spvflow_layer(query FOLDERS query USES flow)

get_target_property(spirv_include SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
set(core_grammar "${spirv_include}/spirv/unified1/spirv.core.grammar.json")
file(GLOB extended_grammars "${spirv_include}/spirv/unified1/extinst.*.grammar.json")
set(generated "${PROJECT_BINARY_DIR}/include/grammar/analysis/grammar")

if(SPVFLOW_TABLE_GENERATOR)
  add_executable(generate_tables IMPORTED)
  set_target_properties(generate_tables PROPERTIES IMPORTED_LOCATION "${SPVFLOW_TABLE_GENERATOR}")
else()
  add_executable(generate_tables grammar/generator/generate_tables.cpp)
  target_link_libraries(generate_tables PRIVATE nlohmann_json::nlohmann_json fmt_headers)
  target_include_directories(generate_tables PRIVATE grammar)
  # It runs for a moment, once: optimising it would only lengthen the build.
  target_compile_options(generate_tables PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:-O0;-fno-sanitize=all>")
endif()
add_custom_command(
  OUTPUT "${generated}/op.inc" "${generated}/tables.inc"
  COMMAND generate_tables "${generated}" "${core_grammar}" ${extended_grammars}
  DEPENDS generate_tables "${core_grammar}" ${extended_grammars}
  COMMENT "Generating tables from the SPIR-V grammar")
target_sources(grammar PRIVATE "${generated}/op.inc" "${generated}/tables.inc")

spvflow_list_generators("${spirv_include}/spirv/spir-v.xml" "${PROJECT_BINARY_DIR}/include/source/generators.inc")
