#include "server/lsp/documents.h"

#include <spdlog/spdlog.h>

#include <asio/post.hpp>

#include "analysis/base/cancellation.h"
#include "server/platform/memory.h"

namespace spvflow {

using protocol::ErrorCode;
using protocol::RpcError;

namespace {

// Only for large documents: small ones take a moment, and a script that sends all its messages at once wants every
// answer.
bool is_worth_dropping_work(const Slot& slot) { return slot.bytes_sent >= size_t{1} << 20; }
bool is_worth_dropping_fix_searches(const Slot& slot) { return slot.bytes_sent >= size_t{64} << 10; }

}  // namespace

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

// Every edit is applied, in order. The analysis queues behind whatever has arrived meanwhile, and a newer edit stops
// it.
void Documents::change(protocol::DocumentChange changed) {
  const SlotPtr slot = slot_of(changed.uri);
  ++slot->newest_change;
  slot->version = changed.version;
  for (const protocol::ContentChange& part : changed.changes)
    slot->bytes_sent = (part.range ? slot->bytes_sent : 0) + part.text.size();
  std::exchange(slot->analysis, {}).request_stop();
  drop_fix_searches(slot, {ErrorCode::ContentModified, "the text has changed"});
  on_strand(slot, [this, slot, superseded = slot->analysis.get_token(),
                   changed = std::move(changed)](OpenFile& file) mutable {
    file.change(std::move(changed));
    if (superseded.stop_requested()) return;
    on_strand(slot, [this, slot, superseded](OpenFile& current) {
      if (superseded.stop_requested()) return;
      current.refresh_configuration();
      const Cancellable until(superseded);
      publish(slot);
    });
  });
}

void Documents::lose_all_texts() {
  for (const auto& [uri, slot] : slots_) change({.uri = uri, .is_malformed = true});
}

void Documents::close(const std::string& uri) {
  const SlotPtr slot = slot_of(uri);
  slots_.erase(uri);
  ++slot->newest_change;
  slot->analysis.request_stop();
  abandon(slot, "the document was closed");
  outbox_.send(protocol::notification_message(protocol::PublishDiagnostics{.uri = uri}));
  asio::post(slot->strand, [slot] {
    slot->validation.request_stop();
    slot->file.reset();
    platform::release_free_memory();
  });
}

void Documents::shut_down() {
  for (const auto& [uri, slot] : slots_) abandon(slot, "the server is shutting down");
}

void Documents::drop_fix_searches(const SlotPtr& slot, const RpcError& why) {
  if (!is_worth_dropping_fix_searches(*slot)) return;
  drop_requests(
      [&](const Request& request) {
        return request.slot == slot && request.method.find("codeAction") != std::string::npos;
      },
      why);
}

void Documents::abandon(const SlotPtr& slot, const std::string& why) {
  drop_fix_searches(slot, {ErrorCode::RequestCancelled, why});
  if (!is_worth_dropping_work(*slot)) return;
  slot->abandoned.request_stop();
  drop_requests([&](const Request& request) { return request.slot == slot; }, {ErrorCode::RequestCancelled, why});
}

void Documents::ask(Feature feature, const protocol::Message& request) {
  const Json& holder = request.params.contains("data") ? request.params["data"] : request.params;
  const SlotPtr slot =
      slot_of(holder.contains("item") ? holder["item"].at("uri").get<std::string>() : protocol::document_uri(holder));
  const Request asked{slot, request.method, slot->newest_change, {}};
  if (is_worth_dropping_work(*slot))
    drop_requests(
        [&](const Request& old) { return old.slot == slot && old.method == asked.method && old.change < asked.change; },
        {ErrorCode::ContentModified, "the same was asked of a newer text"});
  if (!unanswered_.emplace(request.id, asked).second)
    throw RpcError(ErrorCode::InvalidRequest, "an earlier request with this id is still unanswered");
  on_strand(slot,
            [this, feature, stop = asked.stop.get_token(), id = request.id, params = request.params](OpenFile& file) {
              if (stop.stop_requested()) return;
              const Cancellable until(stop);
              std::string answer;
              try {
                answer = protocol::result_message(id, file.answer(feature, params));
              } catch (const std::exception&) {
                answer = protocol::error_message(id, protocol::current_error());
              }
              if (is_cancelled()) return;
              asio::post(io_, [this, stop, id, body = std::move(answer)] {
                if (stop.stop_requested()) return;
                unanswered_.erase(id);
                outbox_.send_now(body);
              });
            });
}

void Documents::cancel(const Json& request_id) {
  if (auto request = unanswered_.extract(request_id)) {
    request.mapped().stop.request_stop();
    outbox_.send(protocol::error_message(request_id, {ErrorCode::RequestCancelled, "the request was cancelled"}));
  }
}

void Documents::drop_requests(const std::function<bool(const Request&)>& which, const RpcError& why) {
  std::erase_if(unanswered_, [&](const auto& entry) {
    if (!which(entry.second)) return false;
    std::stop_source(entry.second.stop).request_stop();
    outbox_.send(protocol::error_message(entry.first, why));
    return true;
  });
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
      const Cancellable until(slot->abandoned.get_token());
      if (slot->file && !is_cancelled()) task(*slot->file);
    } catch (const std::exception& failure) {
      spdlog::error("{}", logged(failure.what()));
    }
    asio::post(io_, [this] {
      if (--pending_ == 0) on_idle_();
    });
  });
}

void Documents::publish(const SlotPtr& slot) {
  const protocol::PublishDiagnostics found = slot->file->diagnostics();
  if (is_cancelled()) return;
  // What is left in `io` outlives the pool, and so must hold no strand.
  asio::post(io_, [this, origin = std::weak_ptr(slot), uri = found.uri, body = protocol::notification_message(found)] {
    if (const auto open = slots_.find(uri); open != slots_.end() && open->second == origin.lock())
      outbox_.send_now(body);
  });
}

}  // namespace spvflow
