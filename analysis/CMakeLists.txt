if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In a unity build GCC otherwise runs out of its allowance, and stops inlining even push_back.
  add_compile_options(--param=inline-unit-growth=120)
endif()

spvflow_layer(base FOLDERS base USES fmt_headers)
spvflow_layer(grammar FOLDERS grammar USES base spirv_headers)
spvflow_layer(grammar_json COLD FOLDERS grammar/json USES grammar PRIVATE nlohmann_json::nlohmann_json)
spvflow_layer(built_in_grammar FOLDERS grammar/built_in USES grammar)
spvflow_layer(ir FOLDERS ir USES built_in_grammar)
spvflow_layer(source FOLDERS source USES ir PRIVATE utf8cpp::utf8cpp)
spvflow_layer(syntax FOLDERS syntax USES ir)
spvflow_layer(model FOLDERS model USES source syntax)
spvflow_layer(flow FOLDERS flow flow/divergence flow/lockstep USES model)
spvflow_layer(rewrite COLD FOLDERS rewrite rewrite/structurize USES flow)
spvflow_layer(blame COLD FOLDERS blame USES rewrite)
spvflow_layer(vulkan COLD FOLDERS vulkan USES model)
spvflow_layer(query COLD FOLDERS query USES flow vulkan)

if(SPVFLOW_TABLE_GENERATOR)
  add_executable(generate_tables IMPORTED)
  set_target_properties(generate_tables PROPERTIES IMPORTED_LOCATION "${SPVFLOW_TABLE_GENERATOR}")
else()
  add_executable(generate_tables grammar/generator/generate_tables.cpp grammar/generator/descriptions.cpp)
  target_link_libraries(generate_tables PRIVATE grammar_json nlohmann_json::nlohmann_json)
  # It runs for a moment, once: optimising it would only lengthen the build.
  target_compile_options(generate_tables PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:-O0;-fno-sanitize=all>")
endif()

set(headers "${spirv_headers_folder}/spirv/unified1")
file(GLOB extended_grammars "${headers}/extinst.*.grammar.json")
list(FILTER extended_grammars EXCLUDE REGEX debugbreak) # SPIRV-Tools takes its one instruction only by number
file(GLOB descriptions CONFIGURE_DEPENDS grammar/instructions/*.def)
set(inputs "${headers}/spirv.core.grammar.json" "${CMAKE_CURRENT_SOURCE_DIR}/grammar/supplement.json"
           ${extended_grammars} ${descriptions})
set(folder "${PROJECT_BINARY_DIR}/include/built_in_grammar/analysis/grammar/built_in")
set(generated "${folder}/opcodes.inc" "${folder}/extensions.inc" "${folder}/kinds.inc" "${folder}/tables.inc")
add_custom_command(
  OUTPUT ${generated}
  COMMAND generate_tables "${folder}" ${inputs}
  DEPENDS generate_tables ${inputs}
  COMMENT "Generating tables from the SPIR-V grammar")
target_sources(built_in_grammar PRIVATE ${generated})

spvflow_list_generators("${spirv_headers_folder}/spirv/spir-v.xml" "${PROJECT_BINARY_DIR}/include/syntax/generators.inc")
include(VulkanRegistry)
