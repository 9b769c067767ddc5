#pragma once

#include <asio/steady_timer.hpp>

#include "protocol/framing.h"
#include "server/lsp/settings_watcher.h"

namespace spvflow {

// One client, from `initialize` to `exit`: reads its messages, and hands each to the part whose job it is. All of this
// runs on the thread that runs `io`.
class Session {
 public:
  Session(asio::io_context& io, protocol::Transport& transport);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Returns when the client exits or is gone; true if it asked for a shutdown first.
  bool run();
  // In place of `run`, for a caller that drives `io` itself. Files are then looked at only when the client says so.
  void start();

 private:
  enum class Lifecycle : uint8_t { New, Running, ShutDown };

  void receive(std::string_view bytes);
  void receive_message(const std::string& body);
  void dispatch(protocol::Message message);
  void handle_request(protocol::Message& message);
  void handle_notification(protocol::Message& message);
  Json initialize(const Json& params);
  void execute_command(const Json& params);
  void watch(asio::steady_timer& timer);
  void finish();
  void stop_if_finished();

  asio::io_context& io_;
  protocol::Transport& transport_;
  protocol::FrameReader frames_;
  Lifecycle lifecycle_ = Lifecycle::New;
  bool finishing_ = false;
  int client_process_ = 0;
  protocol::ClientCapabilities client_;
  Outbox outbox_;
  Documents documents_;
  BackgroundValidator validator_;
  SettingsWatcher settings_;
};

}  // namespace spvflow
