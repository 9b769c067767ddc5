file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(protocol STATIC ${sources})
target_link_libraries(protocol PUBLIC nlohmann_json::nlohmann_json asio::asio Threads::Threads)
