spvflow_layer(protocol COLD FOLDERS . USES nlohmann_json::nlohmann_json asio::asio Threads::Threads)
