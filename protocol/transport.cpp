#include "protocol/transport.h"

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/write.hpp>

namespace spvflow::protocol {
namespace {

class TcpTransport final : public Transport {
 public:
  TcpTransport(asio::io_context& io, uint16_t port)
      : acceptor_(io, {asio::ip::address_v4::loopback(), port}), socket_(io) {}

  uint16_t port() const { return acceptor_.local_endpoint().port(); }

  void start(Listener listener) override {
    listener_ = std::move(listener);
    accept();
  }

  void write(std::string bytes) override {
    asio::error_code error;
    asio::write(socket_, asio::buffer(bytes), error);
    if (error) listener_.on_close();
  }

 private:
  void accept() {
    acceptor_.async_accept([this](const asio::error_code& error, asio::ip::tcp::socket socket) {
      if (error) return listener_.on_close();
      socket_ = std::move(socket);
      asio::error_code ignored;
      std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
      read();
    });
  }

  void read() {
    socket_.async_read_some(asio::buffer(buffer_), [this](const asio::error_code& error, size_t count) {
      // A launcher may connect and leave, only to see whether the port is open yet.
      if (error) return acceptor_.is_open() ? accept() : listener_.on_close();
      acceptor_.close();
      listener_.on_bytes({buffer_.data(), count});
      read();
    });
  }

  asio::ip::tcp::acceptor acceptor_;
  asio::ip::tcp::socket socket_;
  Listener listener_;
  std::array<char, size_t{64} << 10> buffer_{};
};

}  // namespace

std::unique_ptr<Transport> tcp_transport(asio::io_context& io, uint16_t port,
                                         const std::function<void(uint16_t)>& on_listening) {
  auto transport = std::make_unique<TcpTransport>(io, port);
  on_listening(transport->port());
  return transport;
}

}  // namespace spvflow::protocol
