#pragma once

#include <mutex>
#include <optional>

namespace spvflow {

// A value that is made when it is first asked for, by whichever of several workers asks first.
template <class Value>
class Lazy {
 public:
  template <class Make>
  const Value& get(Make make) const {
    const std::scoped_lock lock(mutex_);
    return value_ ? *value_ : value_.emplace(make());
  }

  bool is_made() const {
    const std::scoped_lock lock(mutex_);
    return value_.has_value();
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

}  // namespace spvflow
