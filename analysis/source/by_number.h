#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace spvflow {

// A value for each id of a binary. Ids are nearly always dense, but a file must not get memory by naming a large one.
template <class Value>
class ByNumber {
 public:
  explicit ByNumber(size_t dense_count) : dense_(dense_count) {}

  Value& operator[](uint32_t id) { return id < dense_.size() ? dense_[id] : sparse_[id]; }
  Value of(uint32_t id) const {
    if (id < dense_.size()) return dense_[id];
    const auto found = sparse_.find(id);
    return found == sparse_.end() ? Value() : found->second;
  }

 private:
  std::vector<Value> dense_;
  std::unordered_map<uint32_t, Value> sparse_;
};

}  // namespace spvflow
