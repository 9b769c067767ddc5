#pragma once

#include <stop_token>

#include "server/lsp/documents.h"

namespace spvflow {

// Runs spirv-val for open documents on a thread of its own, since it may take minutes, and publishes what it says.
// It may be called on any thread.
class BackgroundValidator {
 public:
  BackgroundValidator(Documents& documents, Outbox& outbox) : documents_(documents), outbox_(outbox) {}
  BackgroundValidator(const BackgroundValidator&) = delete;
  BackgroundValidator& operator=(const BackgroundValidator&) = delete;
  ~BackgroundValidator() { thread_.join(); }

  // Validates the document as it is after the work queued so far, if the user wants that.
  void validate(const SlotPtr& slot);
  // Ends the run in progress, and starts no other.
  void stop() { stop_.request_stop(); }

 private:
  void start(const SlotPtr& slot, OpenFile& file);

  Documents& documents_;
  Outbox& outbox_;
  std::stop_source stop_;
  asio::thread_pool thread_{1};
};

}  // namespace spvflow
