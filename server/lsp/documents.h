#pragma once

#include <asio/strand.hpp>
#include <asio/thread_pool.hpp>
#include <atomic>

#include "server/lsp/open_file.h"
#include "server/lsp/outbox.h"

namespace spvflow {

// An open document, and the strand on which all work on it runs in order.
struct Slot {
  explicit Slot(asio::thread_pool& pool) : strand(asio::make_strand(pool.get_executor())) {}
  asio::strand<asio::thread_pool::executor_type> strand;
  std::optional<OpenFile> file;  // touched on the strand alone; none once closed
  std::atomic<uint64_t> newest_change = 0;
};
using SlotPtr = std::shared_ptr<Slot>;

// The documents that the client has open. Called on the thread that runs `io`, except for `on_strand`.
class Documents {
 public:
  using Work = std::function<void(OpenFile&)>;

  // `on_idle` is called on that thread whenever the last pending work has run.
  Documents(asio::io_context& io, Outbox& outbox, std::function<void()> on_idle)
      : io_(io), outbox_(outbox), on_idle_(std::move(on_idle)) {}

  SlotPtr open(protocol::DocumentChange opened, const protocol::ClientCapabilities& client,
               const Preferences& preferences);
  void change(protocol::DocumentChange changed);
  void close(const std::string& uri);
  // Answers a request about one document, unless it is cancelled before its turn.
  void ask(Feature feature, const Json& request_id, Json params);
  void cancel(const Json& request_id);

  // Throws an RpcError if it is not open.
  SlotPtr slot_of(const std::string& uri) const;
  const std::map<std::string, SlotPtr>& slots() const { return slots_; }

  // Work counts as pending until it has run, so that the session never ends with an answer unsent.
  void on_strand(const SlotPtr& slot, Work work);
  bool is_idle() const { return pending_ == 0; }
  // Waits for the work that is running, and drops the rest.
  void stop();

 private:
  asio::io_context& io_;
  Outbox& outbox_;
  std::function<void()> on_idle_;
  std::atomic<size_t> pending_ = 0;
  asio::thread_pool pool_{2};  // outlives the slots, whose strands belong to it
  std::map<std::string, SlotPtr> slots_;
  std::map<Json, std::shared_ptr<std::atomic<bool>>> cancellable_;
};

}  // namespace spvflow
