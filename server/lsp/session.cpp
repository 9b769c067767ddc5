#include "server/lsp/session.h"

#include <spdlog/spdlog.h>

#include <asio/post.hpp>

#include "server/platform/process.h"

namespace spvflow {

using protocol::ErrorCode;
using protocol::Message;
using protocol::RpcError;

Session::Session(asio::io_context& io, protocol::Transport& transport)
    : io_(io),
      transport_(transport),
      outbox_(io, transport),
      documents_(io, outbox_, [this] { stop_if_finished(); }),
      validator_(io, documents_, outbox_),
      settings_(client_, documents_, validator_, outbox_,
                transport.is_open_to_others() ? Paths::Refused : Paths::Taken) {}

// The documents' work and the validator's call each other, so both are stopped before either goes.
Session::~Session() {
  validator_.stop();
  documents_.stop();
}

void Session::start() {
  transport_.start({[this](std::string_view bytes) { receive(bytes); }, [this] { finish(); }});
}

bool Session::run() {
  start();
  asio::steady_timer timer(io_);
  watch(timer);
  io_.run();
  return lifecycle_ == Lifecycle::ShutDown;
}

void Session::finish() {
  finishing_ = true;
  validator_.stop();
  stop_if_finished();
}

void Session::stop_if_finished() {
  if (finishing_ && documents_.is_idle()) asio::post(io_, [this] { io_.stop(); });
}

// Clients that cannot watch files, and ones that die without a word, are both noticed here.
void Session::watch(asio::steady_timer& timer) {
  timer.expires_after(std::chrono::seconds(1));
  timer.async_wait([this, &timer](const asio::error_code& /*error*/) {
    if (client_process_ > 0 && !platform::process_exists(client_process_)) {
      spdlog::warn("the client's process is gone");
      return io_.stop();
    }
    settings_.poll_files();
    watch(timer);
  });
}

void Session::receive(std::string_view bytes) try {
  frames_.feed(bytes);
  while (!finishing_) {
    const std::optional<protocol::Frame> frame = frames_.next();
    if (!frame) break;
    switch (frame->kind) {
      case protocol::Frame::Kind::Message: receive_message(frame->text); break;
      case protocol::Frame::Kind::Refused:
        dispatch({.kind = Message::Kind::Invalid, .error = RpcError(ErrorCode::ParseError, frame->text)});
        break;
      case protocol::Frame::Kind::Http: spdlog::error("the peer speaks HTTP, not LSP"); finish();
    }
  }
} catch (const std::bad_alloc&) {
  frames_ = {};
  outbox_.send(protocol::error_message(nullptr, protocol::current_error()));
  documents_.lose_all_texts();
}

void Session::receive_message(const std::string& body) {
  Message message = protocol::read_message(body);
  const bool names_its_document = message.kind == Message::Kind::Notification &&
                                  protocol::member_or(message.params, "/textDocument/uri", Json()).is_string();
  const bool may_be_change =
      message.method == "textDocument/didChange" || (message.error && body.find("contentChanges") != std::string::npos);
  if (may_be_change && !names_its_document) documents_.lose_all_texts();
  dispatch(std::move(message));
}

void Session::dispatch(Message message) {
  try {
    if (message.error) throw RpcError(*message.error);
    if (message.kind == Message::Kind::Request) handle_request(message);
    if (message.kind == Message::Kind::Notification) handle_notification(message);
  } catch (const std::exception&) {
    const RpcError error = protocol::current_error();
    spdlog::warn("{}: {}", logged(message.method), logged(error.what()));
    if (message.kind != Message::Kind::Notification) outbox_.send(protocol::error_message(message.id, error));
  }
}

void Session::handle_request(Message& message) {
  if (message.method == "initialize") {
    if (lifecycle_ != Lifecycle::New) throw RpcError(ErrorCode::InvalidRequest, "the server is already initialized");
    return outbox_.send(protocol::result_message(message.id, initialize(message.params)));
  }
  if (lifecycle_ == Lifecycle::New)
    throw RpcError(ErrorCode::ServerNotInitialized, "the first request must be initialize");
  if (lifecycle_ == Lifecycle::ShutDown) throw RpcError(ErrorCode::InvalidRequest, "the server has shut down");
  if (message.method == "shutdown") {
    lifecycle_ = Lifecycle::ShutDown;
    validator_.stop();
    documents_.shut_down();
    return outbox_.send(protocol::result_message(message.id, nullptr));
  }
  if (message.method == "workspace/executeCommand") {
    execute_command(message.params);
    return outbox_.send(protocol::result_message(message.id, nullptr));
  }
  // An action without data is whole already.
  if (message.method == "codeAction/resolve" && message.params.is_object() && !message.params.contains("data"))
    return outbox_.send(protocol::result_message(message.id, message.params));
  const Feature feature = find_feature(message.method);
  if (!feature) throw RpcError(ErrorCode::MethodNotFound, "unknown method " + message.method);
  documents_.ask(feature, message);
}

void Session::execute_command(const Json& params) {
  if (params.at("command") != apply_edit_command) throw RpcError(ErrorCode::InvalidParams, "unknown command");
  if (!client_.applies_edits) throw RpcError(ErrorCode::RequestFailed, "this editor takes no edits from a server");
  const Json& argument = params.at("arguments").at(0);
  require_version(argument, documents_.slot_of(protocol::document_uri(argument))->version);
  outbox_.request("workspace/applyEdit", {{"label", argument.at("label")}, {"edit", argument.at("edit")}});
}

Json Session::initialize(const Json& params) {
  if (!params.is_object()) throw RpcError(ErrorCode::InvalidParams, "initialize takes an object");
  client_ = protocol::read_capabilities(params);
  settings_.set_preferences(our_settings(params.value("initializationOptions", Json())));
  // A client in another container has an id that means nothing here.
  if (const int process = protocol::member_or(params, "/processId", 0);
      process > 0 && platform::process_exists(process))
    client_process_ = process;
  lifecycle_ = Lifecycle::Running;
  const bool is_guest = protocol::member_or(params, "/initializationOptions/guest", false);
  return {{"capabilities", server_capabilities(client_, is_guest ? ServerRole::Guest : ServerRole::Owner)},
          {"serverInfo", {{"name", "spvflow"}, {"version", SPVFLOW_VERSION}}}};
}

void Session::handle_notification(Message& message) {
  const std::string& method = message.method;
  Json& params = message.params;
  if (method == "exit") return finish();
  if (lifecycle_ != Lifecycle::Running) return;
  if (method == "textDocument/didChange") {
    documents_.change(protocol::read_did_change(std::move(params)));
  } else if (method == "textDocument/didOpen") {
    validator_.validate(documents_.open(protocol::read_did_open(std::move(params)), client_, settings_.preferences()));
  } else if (method == "textDocument/didClose") {
    documents_.close(protocol::document_uri(params));
  } else if (method == "textDocument/didSave") {
    validator_.validate(documents_.slot_of(protocol::document_uri(params)));
  } else if (method == "$/cancelRequest") {
    documents_.cancel(params.at("id"));
  } else if (method == "workspace/didChangeConfiguration") {
    if (const Json ours = our_settings(params.at("settings")); ours.is_object()) settings_.set_preferences(ours);
  } else if (method == "workspace/didChangeWatchedFiles") {
    settings_.files_changed();
  } else if (method == "initialized") {
    settings_.ask_client_to_watch_files();
  }
}

}  // namespace spvflow
