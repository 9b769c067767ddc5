#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace asio {
class io_context;
}

namespace spvflow::protocol {

// A byte stream to one client. Its methods are called, and it calls back, on the thread that runs the io_context.
class Transport {
 public:
  struct Listener {
    std::function<void(std::string_view)> on_bytes;
    std::function<void()> on_close;
  };

  virtual ~Transport() = default;
  virtual void start(Listener listener) = 0;
  virtual void write(std::string bytes) = 0;
  // Whether the client may be another user than the one who started the server.
  virtual bool is_open_to_others() const { return false; }
};

// Listens on the loopback address, and serves the first connection that sends a whole message. Port 0 picks a free
// port.
std::unique_ptr<Transport> tcp_transport(asio::io_context& io, uint16_t port,
                                         const std::function<void(uint16_t)>& on_listening);

}  // namespace spvflow::protocol
