#pragma once

#include <utility>

#include "analysis/base/index.h"

namespace spvflow {

// A map from some of a module's ids, for work on one function: a Table would cost the size of the whole module.
template <class T>
class IdMap {
 public:
  // Null if it is absent. Lasts until the next `set`.
  const T* find(Id id) const {
    if (slots_.empty()) return nullptr;
    const Slot& slot = slots_[position(id)];
    return slot.id ? &slot.item : nullptr;
  }

  void set(Id id, T item) {
    if (!id) return;
    if (2 * ++count_ > slots_.size()) grow();
    slots_[position(id)] = {id, std::move(item)};
  }

 private:
  struct Slot {
    Id id;
    T item;
  };

  size_t position(Id id) const {
    const size_t mask = slots_.size() - 1;
    size_t at = (id.value * 0x9E3779B97F4A7C15U >> 32) & mask;
    while (slots_[at].id && slots_[at].id != id) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    constexpr size_t least = 32;
    for (Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.empty() ? least : 2 * slots_.size())))
      if (slot.id) slots_[position(slot.id)] = std::move(slot);
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace spvflow
