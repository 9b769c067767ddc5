#include "server/lsp/session.h"

#include <fmt/format.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <asio/post.hpp>
#include <csignal>

#include "server/host/files.h"
#include "server/host/memory.h"
#include "server/host/validator.h"
#include "server/lsp/serve.h"

namespace spvflow {
namespace {

using protocol::ErrorCode;
using protocol::Message;
using protocol::RpcError;

// For the log, where a client's text must stay on its line.
std::string logged(std::string_view text) { return protocol::serialized(text.substr(0, 200)); }

// All or nothing: half of a change would leave the text different from the editor's.
void check_changes(const Json& changes) {
  for (const Json& change : changes.get_ref<const Json::array_t&>()) {
    std::ignore = change.at("text").get_ref<const std::string&>();
    if (change.contains("range") && !change["range"].is_null()) std::ignore = change["range"].get<protocol::Range>();
  }
}

bool process_exists(int id) { return ::kill(id, 0) == 0 || errno == EPERM; }

}  // namespace

Session::Session(asio::io_context& io, protocol::Transport& transport) : io_(io), transport_(transport), timer_(io) {}

Session::~Session() {
  stop_.request_stop();
  // Strands belong to the pool, and a validation holds one, so the pool is wound down last.
  pool_.stop();
  pool_.join();
  background_.join();
}

bool Session::run() {
  transport_.start({[this](std::string_view bytes) { receive(bytes); }, [this] { finish(); }});
  watch();
  io_.run();
  return stage_ == Stage::ShutDown;
}

void Session::finish() {
  finishing_ = true;
  stop_.request_stop();
  if (pending_ == 0) asio::post(io_, [this] { io_.stop(); });
}

// Clients that cannot watch files, and ones that die without a word, are both noticed here.
void Session::watch() {
  timer_.expires_after(std::chrono::seconds(1));
  timer_.async_wait([this](const asio::error_code& /*error*/) {
    if (client_process_ > 0 && !process_exists(client_process_)) {
      spdlog::warn("the client's process is gone");
      return io_.stop();
    }
    for (const auto& [uri, slot] : slots_)
      on_strand(slot, [this](OpenFile& file) {
        if (file.reconfigure()) publish(file);
      });
    watch();
  });
}

void Session::send(std::string message) {
  asio::post(io_, [this, body = std::move(message)] { transport_.write(protocol::framed(body)); });
}

void Session::warn(const std::string& text) {
  asio::post(io_, [this, text] {
    if (!warned_.insert(text).second) return;
    spdlog::warn("{}", logged(text));
    transport_.write(protocol::framed(
        protocol::notification_message("window/showMessage", {{"type", 2}, {"message", "spvflow: " + text}})));
  });
}

void Session::publish(OpenFile& file) {
  send(protocol::notification_message("textDocument/publishDiagnostics", file.diagnostics()));
}

void Session::receive(std::string_view bytes) try {
  frames_.feed(bytes);
  while (!finishing_) {
    const std::optional<protocol::Frame> frame = frames_.next();
    if (!frame) break;
    switch (frame->kind) {
      case protocol::Frame::Kind::Message: dispatch(protocol::read_message(frame->text)); break;
      case protocol::Frame::Kind::Refused:
        dispatch({.kind = Message::Kind::Invalid, .error = RpcError(ErrorCode::ParseError, frame->text)});
        break;
      case protocol::Frame::Kind::Http: spdlog::error("the peer speaks HTTP, not LSP"); finish();
    }
  }
} catch (const std::bad_alloc&) {
  frames_ = {};
  send(protocol::error_message(nullptr, protocol::current_error()));
  warn("a message was dropped for lack of memory; reopen the file");
}

void Session::dispatch(Message message) {
  try {
    if (message.error) throw RpcError(*message.error);
    if (message.kind == Message::Kind::Request) handle_request(message);
    if (message.kind == Message::Kind::Notification) handle_notification(message);
  } catch (const std::exception&) {
    const RpcError error = protocol::current_error();
    spdlog::warn("{}: {}", logged(message.method), logged(error.what()));
    if (message.kind != Message::Kind::Notification) send(protocol::error_message(message.id, error));
  }
}

void Session::handle_request(Message& message) {
  if (message.method == "initialize") {
    if (stage_ != Stage::New) throw RpcError(ErrorCode::InvalidRequest, "the server is already initialized");
    return send(protocol::result_message(message.id, initialize(message.params)));
  }
  if (stage_ == Stage::New) throw RpcError(ErrorCode::ServerNotInitialized, "the first request must be initialize");
  if (stage_ == Stage::ShutDown) throw RpcError(ErrorCode::InvalidRequest, "the server has shut down");
  if (message.method == "shutdown") {
    stage_ = Stage::ShutDown;
    return send(protocol::result_message(message.id, nullptr));
  }
  // Only fix-all is resolved late; any other action is whole already.
  if (message.method == "codeAction/resolve" && message.params.is_object() && !message.params.contains("data"))
    return send(protocol::result_message(message.id, message.params));
  const Feature feature = find_feature(message.method);
  if (!feature) throw RpcError(ErrorCode::MethodNotFound, "unknown method " + message.method);
  ask_document(feature, message);
}

Json Session::initialize(const Json& params) {
  if (!params.is_object()) throw RpcError(ErrorCode::InvalidParams, "initialize takes an object");
  client_ = protocol::read_capabilities(params);
  configure(params.value("initializationOptions", Json()));
  // A client in another container has an id that means nothing here.
  if (const int process = protocol::member_or(params, "/processId", 0); process > 0 && process_exists(process))
    client_process_ = process;
  stage_ = Stage::Running;
  return {{"capabilities", server_capabilities(client_)},
          {"serverInfo", {{"name", "spvflow"}, {"version", SPVFLOW_VERSION}}}};
}

void Session::handle_notification(Message& message) {
  const std::string& method = message.method;
  Json& params = message.params;
  if (method == "exit") return finish();
  if (stage_ != Stage::Running) return;
  if (method == "textDocument/didChange") {
    check_changes(params.at("contentChanges"));
    change(slot_of(params.at("textDocument").at("uri")), std::move(params["contentChanges"]),
           params["textDocument"]["version"]);
  } else if (method == "textDocument/didOpen") {
    open(params);
  } else if (method == "textDocument/didClose") {
    close(params.at("textDocument").at("uri").get<std::string>());
  } else if (method == "textDocument/didSave") {
    const SlotPtr slot = slot_of(params.at("textDocument").at("uri"));
    on_strand(slot, [this, slot](OpenFile& file) { validate(slot, file); });
  } else if (method == "$/cancelRequest") {
    if (const auto request = cancellable_.find(params.at("id")); request != cancellable_.end()) *request->second = true;
  } else if (method == "workspace/didChangeConfiguration") {
    if (const Json& settings = params.at("settings"); settings.is_object() && !settings.empty())
      configure(settings.value("spvflow", settings));
  } else if (method == "workspace/didChangeWatchedFiles") {
    warned_.clear();
    for (const auto& [uri, slot] : slots_)
      on_strand(slot, [this](OpenFile& file) {
        file.reconfigure();
        publish(file);
      });
  } else if (method == "initialized" && client_.watches_files) {
    Json registration{{"id", "configuration"}, {"method", "workspace/didChangeWatchedFiles"}};
    registration["registerOptions"]["watchers"][0]["globPattern"] = fmt::format("**/{}", configuration_name);
    send(protocol::request_message(++next_request_, "client/registerCapability",
                                   {{"registrations", Json::array({registration})}}));
  }
}

Session::SlotPtr Session::slot_of(const Json& uri) const {
  const auto found = slots_.find(uri.get<std::string>());
  if (found == slots_.end())
    throw RpcError(ErrorCode::InvalidParams, "the document is not open: " + uri.get<std::string>());
  return found->second;
}

void Session::on_strand(const SlotPtr& slot, std::function<void(OpenFile&)> work) {
  ++pending_;
  asio::post(slot->strand, [this, slot, task = std::move(work)] {
    try {
      if (slot->file) task(*slot->file);
    } catch (const std::exception& failure) {
      spdlog::error("{}", logged(failure.what()));
    }
    asio::post(io_, [this] {
      if (--pending_ == 0 && finishing_) finish();
    });
  });
}

void Session::ask_document(Feature feature, Message& message) {
  const Json& params = message.params;
  const Json& holder = params.contains("data") ? params["data"] : params;
  const SlotPtr slot = slot_of((holder.contains("item") ? holder["item"] : holder.at("textDocument")).at("uri"));
  const auto cancelled = cancellable_[message.id] = std::make_shared<std::atomic<bool>>(false);
  on_strand(slot, [this, feature, cancelled, id = message.id, asked = std::move(message.params)](OpenFile& file) {
    try {
      if (*cancelled) throw RpcError(ErrorCode::RequestCancelled, "the request was cancelled");
      send(protocol::result_message(id, file.answer(feature, asked)));
    } catch (const std::exception&) {
      send(protocol::error_message(id, protocol::current_error()));
    }
    asio::post(io_, [this, id] { cancellable_.erase(id); });
  });
}

void Session::open(Json& params) {
  Json& document = params.at("textDocument");
  const auto uri = document.at("uri").get<std::string>();
  Json changes = Json::array();
  changes[0]["text"] = std::move(document.at("text"));
  check_changes(changes);
  SlotPtr& slot = slots_[uri];
  if (!slot) {
    slot = std::make_shared<Slot>(pool_);
    slot->file.emplace(uri, client_, preferences_, [this](const std::string& text) { warn(text); });
  }
  change(slot, std::move(changes), document["version"]);
  on_strand(slot, [this, slot](OpenFile& file) {
    file.reconfigure();
    validate(slot, file);
  });
}

// Every edit is applied, in order. The analysis queues behind whatever has arrived meanwhile, and is skipped if that
// includes a newer edit.
void Session::change(const SlotPtr& slot, Json changes, Json version) {
  const uint64_t number = ++slot->newest_change;
  on_strand(slot, [this, slot, number, all = std::move(changes), version = std::move(version)](OpenFile& file) mutable {
    file.change(all, version);
    if (slot->newest_change != number) return;
    on_strand(slot, [this, slot, number](OpenFile& changed) {
      if (slot->newest_change != number) return;
      changed.reconfigure();
      publish(changed);
    });
  });
}

void Session::close(const std::string& uri) {
  const SlotPtr slot = slot_of(uri);
  slots_.erase(uri);
  ++slot->newest_change;
  on_strand(slot, [this, slot, uri](OpenFile& /*file*/) {
    slot->file.reset();
    release_free_memory();
    // If it has been opened again meanwhile, its new diagnostics must not be wiped.
    asio::post(io_, [this, uri] {
      if (!slots_.contains(uri))
        transport_.write(protocol::framed(protocol::notification_message(
            "textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}})));
    });
  });
}

void Session::configure(const Json& settings) {
  preferences_ = read_preferences(settings);
  warned_.clear();
  if (std::string& environment = preferences_.target_environment;
      !environment.empty() && !version_of_environment(environment))
    warn(unknown_environment_message(std::exchange(environment, "")));
  for (const auto& [uri, open_slot] : slots_)
    on_strand(open_slot, [this, slot = open_slot, preferences = preferences_](OpenFile& file) {
      file.set_preferences(preferences);
      file.reconfigure();
      if (Linter* linter = file.linter()) linter->set_outside_findings({});
      publish(file);
      validate(slot, file);
    });
  if (client_.refreshes_inlay_hints && !slots_.empty())
    send(protocol::request_message(++next_request_, "workspace/inlayHint/refresh", nullptr));
}

void Session::validate(const SlotPtr& slot, OpenFile& file) {
  if (!file.wants_validation()) return;
  asio::post(background_, [this, slot, where = file.preferences().spirv_val_path, number = file.changes(),
                           validations = prepare_validations(*file.linter(), file.environment())]() mutable {
    try {
      const Tools tools = find_tools(where);
      for (Validation& validation : validations)
        if (slot->newest_change == number && !stop_.stop_requested())
          run_validation(validation, tools, std::chrono::seconds(20), stop_.get_token());
    } catch (const std::exception& failure) {
      if (!stop_.stop_requested()) warn(failure.what());
    }
    on_strand(slot, [this, number, done = std::move(validations)](OpenFile& current) {
      if (current.changes() != number || !current.wants_validation()) return;
      current.linter()->set_outside_findings(validation_findings(current.linter()->document(), done));
      publish(current);
    });
  });
}

bool serve(std::optional<uint16_t> port) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("spvflow"));
  asio::io_context io;
  const auto transport =
      port ? protocol::tcp_transport(io, *port,
                                     [](uint16_t chosen) { spdlog::info("listening on 127.0.0.1:{}", chosen); })
           : protocol::stdio_transport(io);
  spdlog::info("spvflow {} is ready", SPVFLOW_VERSION);
  return Session(io, *transport).run();
}

}  // namespace spvflow
