file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rules STATIC ${sources})
target_link_libraries(rules PUBLIC analysis)
