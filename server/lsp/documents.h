#pragma once

#include <asio/strand.hpp>
#include <atomic>
#include <stop_token>

#include "server/lsp/open_file.h"
#include "server/lsp/outbox.h"
#include "server/lsp/pool.h"

namespace spvflow {

// An open document, and the strand on which all work on it runs in order.
struct Slot {
  explicit Slot(Pool& pool) : strand(asio::make_strand(pool.executor())) {}
  asio::strand<Pool::Executor> strand;
  std::atomic<uint64_t> newest_change = 0;
  std::stop_source abandoned;  // its work is no longer wanted

  // Touched on the strand alone.
  std::optional<OpenFile> file;  // none once closed
  std::stop_source validation;   // of the newest run of spirv-val

  // Touched on the thread that runs `io` alone.
  std::optional<int64_t> version;
  std::stop_source analysis;  // of the newest text
  size_t bytes_sent = 0;      // since the last whole text, so at least the document's size
};
using SlotPtr = std::shared_ptr<Slot>;

// The documents that the client has open. Called on the thread that runs `io`, except where it says otherwise.
class Documents {
 public:
  using Work = std::function<void(OpenFile&)>;

  // `on_idle` is called on that thread whenever the last pending work has run.
  Documents(asio::io_context& io, Outbox& outbox, std::function<void()> on_idle)
      : io_(io), outbox_(outbox), on_idle_(std::move(on_idle)) {}

  SlotPtr open(protocol::DocumentChange opened, const protocol::ClientCapabilities& client,
               const Preferences& preferences);
  void change(protocol::DocumentChange changed);
  // Marks every document's text as unknown, after a change that could not be read.
  void lose_all_texts();
  void close(const std::string& uri);
  void shut_down();

  // Answers a request about one document, unless it is cancelled, or the same is asked of a newer text.
  void ask(Feature feature, const protocol::Message& request);
  void cancel(const Json& request_id);

  // Throws an RpcError if it is not open.
  SlotPtr slot_of(const std::string& uri) const;
  const std::map<std::string, SlotPtr>& slots() const { return slots_; }

  // On any thread. Work counts as pending until it has run, so that the session never ends with an answer unsent.
  void on_strand(const SlotPtr& slot, Work work);
  // On the strand. Nothing is sent if the work is cancelled, or the document has been closed meanwhile.
  void publish(const SlotPtr& slot);
  bool is_idle() const { return pending_ == 0; }
  // Waits for the work that is running, and drops the rest.
  void stop() { pool_.stop(); }

 private:
  struct Request {
    SlotPtr slot;
    std::string method;
    uint64_t change;  // the newest when it was asked
    std::stop_source stop;
  };

  // Answers the matching requests with the error at once, even those still queued.
  void drop_requests(const std::function<bool(const Request&)>& which, const protocol::RpcError& why);
  void drop_fix_searches(const SlotPtr& slot, const protocol::RpcError& why);
  void abandon(const SlotPtr& slot, const std::string& why);

  // A document uses at most one thread, so three can be slow before any other has to wait.
  static constexpr size_t threads = 4;

  asio::io_context& io_;
  Outbox& outbox_;
  std::function<void()> on_idle_;
  std::atomic<size_t> pending_ = 0;
  Pool pool_{io_, threads};  // outlives the slots, whose strands belong to it
  std::map<std::string, SlotPtr> slots_;
  std::map<Json, Request> unanswered_;
};

}  // namespace spvflow
