#pragma once

#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <asio/strand.hpp>
#include <asio/thread_pool.hpp>
#include <atomic>
#include <set>
#include <stop_token>

#include "protocol/framing.h"
#include "protocol/transport.h"
#include "server/lsp/open_file.h"

namespace spvflow {

// One client, from `initialize` to `exit`. The thread that runs `io` reads, dispatches and writes, and owns every
// member here. Each document's work runs in order on its own strand of a pool, and posts its messages back.
class Session {
 public:
  Session(asio::io_context& io, protocol::Transport& transport);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Returns when the client exits or is gone; true if it asked for a shutdown first.
  bool run();

 private:
  enum class Stage : uint8_t { New, Running, ShutDown };

  struct Slot {
    explicit Slot(asio::thread_pool& pool) : strand(asio::make_strand(pool.get_executor())) {}
    asio::strand<asio::thread_pool::executor_type> strand;
    std::optional<OpenFile> file;  // touched on the strand alone; none once closed
    std::atomic<uint64_t> newest_change = 0;
  };
  using SlotPtr = std::shared_ptr<Slot>;

  void receive(std::string_view bytes);
  void dispatch(protocol::Message message);
  void handle_request(protocol::Message& message);
  void handle_notification(protocol::Message& message);
  Json initialize(const Json& params);
  void ask_document(Feature feature, protocol::Message& message);
  void open(Json& params);
  void change(const SlotPtr& slot, Json changes, Json version);
  void close(const std::string& uri);
  void configure(const Json& settings);
  void watch();
  void finish();
  SlotPtr slot_of(const Json& uri) const;
  // Work counts as pending until it has run, so that the session never ends with an answer unsent.
  void on_strand(const SlotPtr& slot, std::function<void(OpenFile&)> work);

  // These may be called on any thread.
  void send(std::string message);
  void warn(const std::string& text);
  void publish(OpenFile& file);
  void validate(const SlotPtr& slot, OpenFile& file);

  asio::io_context& io_;
  protocol::Transport& transport_;
  protocol::FrameReader frames_;
  asio::steady_timer timer_;
  Stage stage_ = Stage::New;
  bool finishing_ = false;
  std::atomic<size_t> pending_ = 0;
  int client_process_ = 0;
  int next_request_ = 0;
  protocol::ClientCapabilities client_;
  Preferences preferences_;
  std::set<std::string> warned_;
  std::stop_source stop_;
  asio::thread_pool pool_{2};
  asio::thread_pool background_{1};  // for spirv-val, which may take minutes
  std::map<std::string, SlotPtr> slots_;
  std::map<Json, std::shared_ptr<std::atomic<bool>>> cancellable_;
};

}  // namespace spvflow
