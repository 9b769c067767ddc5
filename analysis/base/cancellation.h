#pragma once

#include <stop_token>
#include <utility>

namespace spvflow {

// While it lives, long work on this thread ends early once a stop is requested. What such work returns is well formed
// but meaningless: whoever keeps or shows a result asks `is_cancelled` first.
class Cancellable {
 public:
  explicit Cancellable(std::stop_token token) : token_(std::move(token)), outer_(std::exchange(innermost_, this)) {}
  Cancellable(const Cancellable&) = delete;
  Cancellable& operator=(const Cancellable&) = delete;
  ~Cancellable() { innermost_ = outer_; }

  // While it lives, work runs to its end.
  class Suspended {
   public:
    Suspended() : outer_(std::exchange(innermost_, nullptr)) {}
    Suspended(const Suspended&) = delete;
    Suspended& operator=(const Suspended&) = delete;
    ~Suspended() { innermost_ = outer_; }

   private:
    const Cancellable* outer_;
  };

  friend bool is_cancelled();

 private:
  static inline thread_local const Cancellable* innermost_ = nullptr;

  std::stop_token token_;
  const Cancellable* outer_;
};

inline bool is_cancelled() {
  for (const Cancellable* scope = Cancellable::innermost_; scope; scope = scope->outer_)
    if (scope->token_.stop_requested()) return true;
  return false;
}

}  // namespace spvflow
