#pragma once

#include <algorithm>
#include <set>

#include "analysis/base/small_vector.h"

namespace spvflow {

// A set of plain values that allocates nothing for its first few.
template <class T>
class SmallSet {
 public:
  bool contains(const T& item) const { return std::ranges::find(first_, item) != first_.end() || rest_.contains(item); }

  // False if it was there already.
  bool insert(const T& item) {
    if (std::ranges::find(first_, item) != first_.end()) return false;
    if (first_.size() == few) return rest_.insert(item).second;
    first_.push_back(item);
    return true;
  }

 private:
  static constexpr uint32_t few = 16;

  SmallVector<T, few> first_;
  std::set<T> rest_;
};

}  // namespace spvflow
