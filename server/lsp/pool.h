#pragma once

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <vector>

#include "server/platform/threads.h"

namespace spvflow {

// Threads for work that must not hold up `io`. Where the system has none to give, as in WebAssembly, the work takes
// its turn in `io`.
class Pool {
 public:
  using Executor = asio::io_context::executor_type;

  Pool(asio::io_context& io, size_t threads) : io_(io) {
    for (size_t i = 0; i < threads; ++i)
      if (platform::Thread thread([this] { work_.run(); }); thread.started()) threads_.push_back(std::move(thread));
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { stop(); }

  Executor executor() { return (threads_.empty() ? io_ : work_).get_executor(); }

  // Waits for the work that is running, and drops the rest.
  void stop() {
    work_.stop();
    for (platform::Thread& thread : threads_) thread.finish();
  }

 private:
  asio::io_context& io_;
  asio::io_context work_;
  asio::executor_work_guard<Executor> keeps_running_{work_.get_executor()};
  std::vector<platform::Thread> threads_;
};

}  // namespace spvflow
