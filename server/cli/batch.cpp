#include "server/cli/batch.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace spvflow {
namespace {

class Batch {
 public:
  Batch(const Inputs& inputs, const std::function<Delivery(const Input&)>& work)
      : files_(inputs.files), work_(work), deliveries_(files_.size()) {}

  // False if a file could not be done.
  bool run() {
    std::vector<std::jthread> helpers;
    try {
      for (size_t i = 1; i < std::min<size_t>(files_.size(), std::thread::hardware_concurrency()); ++i)
        helpers.emplace_back([this] { work_through(); });
      if (::isatty(STDERR_FILENO) != 0) helpers.emplace_back([this] { show_progress(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): with no more threads to be had, this one does
                                          // the work
    }
    work_through();
    helpers.clear();
    return all_done_;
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
      complain(fmt::format("{}: {}", input.name, why));
      all_done_ = false;
    };
  }

  void work_through() {
    for (size_t i = next_++; i < files_.size(); i = next_++) {
      Delivery delivery = attempt(files_[i]);
      const std::scoped_lock lock(mutex_);
      deliveries_[i] = std::move(delivery);
      for (; delivered_ < files_.size() && deliveries_[delivered_]; ++delivered_) {
        if (std::exchange(progress_shown_, false)) print(STDERR_FILENO, "\r\x1b[K");
        std::exchange(deliveries_[delivered_], {})();
      }
      if (delivered_ == files_.size()) finished_.notify_all();
    }
  }

  void show_progress() {
    using namespace std::chrono_literals;
    std::unique_lock lock(mutex_);
    for (auto wait = 1000ms; !finished_.wait_for(lock, wait, [this] { return delivered_ == files_.size(); });
         wait = 100ms) {
      print(STDERR_FILENO, fmt::format("\r\x1b[K{} of {} files", delivered_, files_.size()));
      progress_shown_ = true;
    }
  }

  const std::vector<Input>& files_;
  const std::function<Delivery(const Input&)>& work_;
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;  // guards the rest, and the terminal
  std::condition_variable finished_;
  std::vector<Delivery> deliveries_;
  size_t delivered_ = 0;
  bool progress_shown_ = false;
  bool all_done_ = true;
};

}  // namespace

Status for_each_input(const Inputs& inputs, const std::function<Delivery(const Input&)>& work) {
  for (const std::string& trouble : inputs.troubles) complain(trouble);
  return Batch(inputs, work).run() && inputs.troubles.empty() ? Status::Clean : Status::Trouble;
}

}  // namespace spvflow
