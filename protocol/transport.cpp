#include "protocol/transport.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/write.hpp>
#include <semaphore>
#include <system_error>
#include <thread>

namespace spvflow::protocol {
namespace {

using Buffer = std::array<char, size_t{64} << 10>;

// asio would make the descriptors non-blocking, for the parent process too. A thread that blocks leaves them alone.
class StdioTransport final : public Transport {
 public:
  explicit StdioTransport(asio::io_context& io) : io_(io) {
    if (::pipe(wake_.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  }

  ~StdioTransport() override {
    ::close(wake_[1]);
    read_ahead_.release();
    if (reader_.joinable()) reader_.join();
    ::close(wake_[0]);
  }

  void start(Listener listener) override {
    listener_ = std::move(listener);
    reader_ = std::thread([this] { read_until_closed(); });
  }

  void write(std::string bytes) override {
    for (std::string_view rest = bytes; !rest.empty();) {
      const ssize_t written = ::write(STDOUT_FILENO, rest.data(), rest.size());
      if (written >= 0) {
        rest.remove_prefix(static_cast<size_t>(written));
      } else if (pollfd output{STDOUT_FILENO, POLLOUT, 0}; errno == EAGAIN || errno == EINTR) {
        ::poll(&output, 1, -1);
      } else {
        return listener_.on_close();
      }
    }
  }

 private:
  // Runs on the reader thread.
  void read_until_closed() {
    std::array<pollfd, 2> inputs{{{STDIN_FILENO, POLLIN, 0}, {wake_[0], POLLIN, 0}}};
    Buffer buffer;
    for (;;) {
      if (::poll(inputs.data(), inputs.size(), -1) < 0) continue;
      if (inputs[1].revents != 0) return;
      const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
      if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
      if (count <= 0) break;
      read_ahead_.acquire();
      asio::post(io_, [this, bytes = std::string(buffer.data(), static_cast<size_t>(count))] {
        read_ahead_.release();
        listener_.on_bytes(bytes);
      });
    }
    asio::post(io_, [this] { listener_.on_close(); });
  }

  asio::io_context& io_;
  Listener listener_;
  std::array<int, 2> wake_{};
  std::counting_semaphore<> read_ahead_{4096};  // bounds what a flood can pile up
  std::thread reader_;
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
  Buffer buffer_{};
};

}  // namespace

std::unique_ptr<Transport> stdio_transport(asio::io_context& io) { return std::make_unique<StdioTransport>(io); }

std::unique_ptr<Transport> tcp_transport(asio::io_context& io, uint16_t port,
                                         const std::function<void(uint16_t)>& on_listening) {
  auto transport = std::make_unique<TcpTransport>(io, port);
  on_listening(transport->port());
  return transport;
}

}  // namespace spvflow::protocol
