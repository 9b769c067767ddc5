#pragma once

#include <asio/io_context.hpp>
#include <set>

#include "protocol/lsp_messages.h"
#include "protocol/transport.h"

namespace spvflow {

// For the log, where a client's text must stay on its line.
std::string logged(std::string_view text);

// All that goes to the client. It is written on the thread that runs `io`.
class Outbox {
 public:
  Outbox(asio::io_context& io, protocol::Transport& transport) : io_(io), transport_(transport) {}

  // These may be called on any thread.
  void send(std::string message);

  // Shows each text once, until `forget_warnings`.
  void warn(const std::string& text);

  // These only on the thread that runs `io`.
  void send_now(std::string_view message);
  // The answer is not waited for.
  void request(std::string_view method, protocol::Json params);
  void forget_warnings() { warned_.clear(); }

 private:
  asio::io_context& io_;
  protocol::Transport& transport_;
  std::set<std::string> warned_;
  int last_request_ = 0;
};

}  // namespace spvflow
