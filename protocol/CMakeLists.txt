spvflow_layer(protocol FOLDERS . USES nlohmann_json::nlohmann_json asio::asio Threads::Threads)
