#include "server/lsp/outbox.h"

#include <spdlog/spdlog.h>

#include <asio/post.hpp>

#include "protocol/framing.h"

namespace spvflow {

std::string logged(std::string_view text) {
  constexpr size_t longest = 200;
  return protocol::serialized(text.substr(0, longest));
}

void Outbox::send(std::string message) {
  asio::post(io_, [this, body = std::move(message)] { send_now(body); });
}

void Outbox::warn(const std::string& text) {
  asio::post(io_, [this, text] {
    if (!warned_.insert(text).second) return;
    spdlog::warn("{}", logged(text));
    send_now(protocol::notification_message(protocol::ShowMessage{protocol::MessageType::Warning, "spvflow: " + text}));
  });
}

void Outbox::send_now(std::string_view message) { transport_.write(protocol::framed(message)); }

void Outbox::request(std::string_view method, protocol::Json params) {
  send(protocol::request_message(++last_request_, method, std::move(params)));
}

}  // namespace spvflow
