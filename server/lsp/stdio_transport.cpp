#include "server/lsp/stdio_transport.h"

#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <optional>
#include <semaphore>

#include "server/platform/streams.h"

namespace spvflow {
namespace {

class StdioTransport final : public protocol::Transport {
 public:
  explicit StdioTransport(asio::io_context& io) : io_(io) {}

  ~StdioTransport() override {
    if (reader_) reader_->stop();
    read_ahead_.release();
  }

  void start(Listener listener) override {
    listener_ = std::move(listener);
    reader_.emplace([this](std::string_view bytes) { pass_on(bytes); },
                    [this] { asio::post(io_, listener_.on_close); });
  }

  void write(std::string bytes) override {
    if (platform::write(platform::Stream::Output, bytes)) listener_.on_close();
  }

 private:
  // Runs on the reader's thread.
  void pass_on(std::string_view bytes) {
    read_ahead_.acquire();
    asio::post(io_, [this, kept = std::string(bytes)] {
      read_ahead_.release();
      listener_.on_bytes(kept);
    });
  }

  asio::io_context& io_;
  Listener listener_;
  std::counting_semaphore<> read_ahead_{4096};  // bounds what a flood can pile up
  std::optional<platform::InputReader> reader_;
};

}  // namespace

std::unique_ptr<protocol::Transport> stdio_transport(asio::io_context& io) {
  return std::make_unique<StdioTransport>(io);
}

}  // namespace spvflow
