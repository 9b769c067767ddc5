#pragma once

#include <stop_token>

#include "server/host/validator.h"
#include "server/lsp/documents.h"

namespace spvflow {

// Runs spirv-val for open documents on threads of its own, since it may take minutes, and publishes what it says.
// It may be called on any thread.
class BackgroundValidator {
 public:
  BackgroundValidator(asio::io_context& io, Documents& documents, Outbox& outbox)
      : documents_(documents), outbox_(outbox), pool_(io, threads) {}

  // Validates the document as it is after the work queued so far, if the user wants that.
  void validate(const SlotPtr& slot);
  // Ends the runs in progress, and starts no other.
  void stop() { stop_.request_stop(); }

 private:
  struct Run {
    SlotPtr slot;
    std::stop_source stop;
    uint64_t change;
    Preferences preferences;
    std::vector<Validation> validations;
  };

  // These two run on the document's strand.
  void start(const SlotPtr& slot, OpenFile& file);
  void finish(const Run& run, OpenFile& file);
  // False if the tools gave no verdict.
  bool run_tools(Run& run);

  static constexpr size_t threads = 2;  // so that a long run keeps no other document waiting

  Documents& documents_;
  Outbox& outbox_;
  std::stop_source stop_;
  Pool pool_;
};

}  // namespace spvflow
