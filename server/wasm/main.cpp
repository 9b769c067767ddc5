// The server as a WebAssembly module. It has one thread and cannot block, so its worker hands it each message, and
// calls `work` until there is no more.

#include <emscripten/bind.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "server/host/disassembly.h"
#include "server/lsp/session.h"

namespace spvflow {
namespace {

class WorkerServer final : private protocol::Transport {
 public:
  explicit WorkerServer(emscripten::val send) : send_(std::move(send)) {
    spdlog::info("spvflow {} is ready, in WebAssembly", SPVFLOW_VERSION);
    session_.start();
  }

  void receive(const std::string& message) { listener_.on_bytes(protocol::framed(message)); }

  // Does one step. False if there was none to do.
  bool work() {
    io_.restart();
    return io_.poll_one() > 0;
  }

 private:
  void start(Listener listener) override { listener_ = std::move(listener); }

  void write(std::string bytes) override {
    written_.feed(bytes);
    while (const std::optional<protocol::Frame> frame = written_.next()) send_(frame->text);
  }

  emscripten::val send_;
  Listener listener_;
  protocol::FrameReader written_;
  asio::io_context io_;
  Session session_{io_, *this};
};

emscripten::val disassemble(const std::string& binary) {
  emscripten::val result = emscripten::val::object();
  try {
    result.set("text", disassembled(binary, IdNames::Friendly));
  } catch (const std::exception& failure) {
    result.set("failure", std::string(failure.what()));
  }
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(spvflow) {
  spdlog::set_default_logger(spdlog::stderr_logger_st("spvflow"));
  emscripten::class_<WorkerServer>("Server")
      .constructor<emscripten::val>()
      .function("receive", &WorkerServer::receive)
      .function("work", &WorkerServer::work);
  emscripten::function("disassemble", &disassemble);
}

}  // namespace spvflow
