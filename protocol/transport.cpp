#include "protocol/transport.h"

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/write.hpp>
#include <vector>

#include "protocol/framing.h"

namespace spvflow::protocol {
namespace {

// A connection that has yet to show that it is the client. A launcher may connect only to see whether the port is open,
// and so may a scanner or a web page.
struct Caller {
  asio::ip::tcp::socket socket;
  std::string received;
  FrameReader frames;
  std::array<char, 4096> buffer{};
};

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

  bool is_open_to_others() const override { return true; }

 private:
  using CallerPtr = std::shared_ptr<Caller>;

  void accept() {
    constexpr size_t most_callers = 64;  // far below the system's limit on open files
    acceptor_.async_accept([this](const asio::error_code& error, asio::ip::tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) return listener_.on_close();
      if (callers_.size() == most_callers) hang_up(callers_.front());
      hear(callers_.emplace_back(std::make_shared<Caller>(Caller{std::move(socket)})));
      accept();
    });
  }

  void hang_up(CallerPtr caller) {
    asio::error_code ignored;
    std::ignore = caller->socket.close(ignored);
    std::erase(callers_, caller);
  }

  void hear(const CallerPtr& caller) {
    constexpr size_t longest_first_message = size_t{4} << 20;  // `initialize` takes some kilobytes
    caller->socket.async_read_some(
        asio::buffer(caller->buffer), [this, caller](const asio::error_code& error, size_t count) {
          if (error || !caller->socket.is_open() || caller->received.size() > longest_first_message)
            return hang_up(caller);
          caller->received.append(caller->buffer.data(), count);
          caller->frames.feed({caller->buffer.data(), count});
          while (const std::optional<Frame> frame = caller->frames.next()) {
            if (frame->kind == Frame::Kind::Message) return serve(*caller);
            if (frame->kind == Frame::Kind::Http) return hang_up(caller);
          }
          hear(caller);
        });
  }

  void serve(Caller& client) {
    socket_ = std::move(client.socket);
    asio::error_code ignored;
    std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
    acceptor_.close();
    while (!callers_.empty()) hang_up(callers_.back());
    listener_.on_bytes(client.received);
    read();
  }

  void read() {
    socket_.async_read_some(asio::buffer(buffer_), [this](const asio::error_code& error, size_t count) {
      if (error) return listener_.on_close();
      listener_.on_bytes({buffer_.data(), count});
      read();
    });
  }

  asio::ip::tcp::acceptor acceptor_;
  std::vector<CallerPtr> callers_;  // oldest first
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
