spvflow_layer(rules_core FOLDERS core USES blame vulkan)
# One target, since each costs seconds to compile; a test keeps the families from including each other.
file(GLOB families LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *)
list(REMOVE_ITEM families CMakeLists.txt core engine)
spvflow_layer(rule_families FOLDERS ${families} USES rules_core)
spvflow_layer(engine FOLDERS engine USES rule_families query)
