#include "server/lsp/documents.h"

#include <spdlog/spdlog.h>

#include <asio/post.hpp>

#include "server/platform/memory.h"

namespace spvflow {

using protocol::ErrorCode;
using protocol::RpcError;

SlotPtr Documents::open(protocol::DocumentChange opened, const protocol::ClientCapabilities& client,
                        const Preferences& preferences) {
  SlotPtr& slot = slots_[opened.uri];
  if (!slot) {
    slot = std::make_shared<Slot>(pool_);
    slot->file.emplace(opened.uri, client, preferences, [this](const std::string& text) { outbox_.warn(text); });
  }
  on_strand(slot, [](OpenFile& file) { file.refresh_configuration(); });
  change(std::move(opened));
  return slot;
}

// Every edit is applied, in order. The analysis queues behind whatever has arrived meanwhile, and is skipped if that
// includes a newer edit.
void Documents::change(protocol::DocumentChange changed) {
  const SlotPtr slot = slot_of(changed.uri);
  const uint64_t number = ++slot->newest_change;
  on_strand(slot, [this, slot, number, changed = std::move(changed)](OpenFile& file) mutable {
    file.change(std::move(changed));
    if (slot->newest_change != number) return;
    on_strand(slot, [this, slot, number](OpenFile& current) {
      if (slot->newest_change != number) return;
      current.refresh_configuration();
      outbox_.publish(current.diagnostics());
    });
  });
}

void Documents::close(const std::string& uri) {
  const SlotPtr slot = slot_of(uri);
  slots_.erase(uri);
  ++slot->newest_change;
  on_strand(slot, [this, slot, uri](OpenFile& /*file*/) {
    slot->file.reset();
    platform::release_free_memory();
    // If it has been opened again meanwhile, its new diagnostics must not be wiped.
    asio::post(io_, [this, uri] {
      if (!slots_.contains(uri))
        outbox_.send_now(protocol::notification_message(protocol::PublishDiagnostics{.uri = uri}));
    });
  });
}

void Documents::ask(Feature feature, const Json& request_id, Json params) {
  const Json& holder = params.contains("data") ? params["data"] : params;
  const SlotPtr slot =
      slot_of(holder.contains("item") ? holder["item"].at("uri").get<std::string>() : protocol::document_uri(holder));
  const auto cancelled = cancellable_[request_id] = std::make_shared<std::atomic<bool>>(false);
  on_strand(slot, [this, feature, cancelled, id = request_id, asked = std::move(params)](OpenFile& file) {
    try {
      if (*cancelled) throw RpcError(ErrorCode::RequestCancelled, "the request was cancelled");
      outbox_.send(protocol::result_message(id, file.answer(feature, asked)));
    } catch (const std::exception&) {
      outbox_.send(protocol::error_message(id, protocol::current_error()));
    }
    asio::post(io_, [this, id] { cancellable_.erase(id); });
  });
}

void Documents::cancel(const Json& request_id) {
  if (const auto request = cancellable_.find(request_id); request != cancellable_.end()) *request->second = true;
}

SlotPtr Documents::slot_of(const std::string& uri) const {
  const auto found = slots_.find(uri);
  if (found == slots_.end()) throw RpcError(ErrorCode::InvalidParams, "the document is not open: " + uri);
  return found->second;
}

void Documents::on_strand(const SlotPtr& slot, Work work) {
  ++pending_;
  asio::post(slot->strand, [this, slot, task = std::move(work)] {
    try {
      if (slot->file) task(*slot->file);
    } catch (const std::exception& failure) {
      spdlog::error("{}", logged(failure.what()));
    }
    asio::post(io_, [this] {
      if (--pending_ == 0) on_idle_();
    });
  });
}

void Documents::stop() {
  pool_.stop();
  pool_.join();
}

}  // namespace spvflow
