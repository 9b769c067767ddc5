#include "server/cli/batch.h"

#include <fmt/format.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "server/platform/threads.h"

namespace spvflow {
namespace {

class Batch {
 public:
  Batch(const Inputs& inputs, const std::function<Delivery(const Input&)>& work)
      : files_(inputs.files), work_(work), deliveries_(files_.size()), troubles_(inputs.troubles) {}

  std::vector<Trouble> run() {
    std::optional<platform::Thread> progress;
    if (platform::is_terminal(Stream::Errors)) progress.emplace([this] { show_progress(); });
    platform::run_in_parallel(platform::core_count(), files_.size(), [this](size_t index) { work_on(index); });
    return troubles_;
  }

 private:
  Delivery attempt(const Input& input) {
    std::string why;
    try {
      return work_(input);
    } catch (const std::bad_alloc&) {
      why = "out of memory";
    } catch (const std::exception& failure) {
      why = failure.what();
    }
    return [this, &input, why] {
      troubles_.push_back({input.name, why});
      complain(troubles_.back().message());
    };
  }

  void work_on(size_t index) {
    Delivery delivery = attempt(files_[index]);
    const std::scoped_lock lock(mutex_);
    deliveries_[index] = std::move(delivery);
    for (; delivered_ < files_.size() && deliveries_[delivered_]; ++delivered_) {
      if (std::exchange(progress_shown_, false)) print(Stream::Errors, "\r\x1b[K");
      std::exchange(deliveries_[delivered_], {})();
    }
    if (delivered_ == files_.size()) finished_.notify_all();
  }

  void show_progress() {
    using namespace std::chrono_literals;
    std::unique_lock lock(mutex_);
    for (auto wait = 1000ms; !finished_.wait_for(lock, wait, [this] { return delivered_ == files_.size(); });
         wait = 100ms) {
      print(Stream::Errors, fmt::format("\r\x1b[K{} of {} files", delivered_, files_.size()));
      progress_shown_ = true;
    }
  }

  const std::vector<Input>& files_;
  const std::function<Delivery(const Input&)>& work_;
  std::mutex mutex_;  // guards the rest, and the terminal
  std::condition_variable finished_;
  std::vector<Delivery> deliveries_;
  size_t delivered_ = 0;
  bool progress_shown_ = false;
  std::vector<Trouble> troubles_;
};

}  // namespace

std::vector<Trouble> for_each_input(const Inputs& inputs, const std::function<Delivery(const Input&)>& work) {
  for (const Trouble& trouble : inputs.troubles) complain(trouble.message());
  for (const std::string& notice : inputs.notices) complain(notice);
  return Batch(inputs, work).run();
}

}  // namespace spvflow
