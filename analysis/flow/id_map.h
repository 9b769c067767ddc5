#pragma once

#include <algorithm>
#include <bit>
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

  void reserve(size_t count) {
    if (2 * count > slots_.size()) grow_to(std::bit_ceil(2 * count));
  }

  void set(Id id, T item) {
    if (!id) return;
    if (2 * ++count_ > slots_.size()) grow_to(2 * slots_.size());
    slots_[position(id)] = {id, std::move(item)};
  }

 private:
  struct Slot {
    Id id;
    T item;
  };

  // Neighbouring ids are mostly asked for together, so each run of them stays side by side.
  size_t position(Id id) const {
    constexpr uint32_t run = 16;
    const size_t mask = slots_.size() - 1;
    size_t at = ((id.value / run * 0x9E3779B97F4A7C15U >> 32) * run + id.value % run) & mask;
    while (slots_[at].id && slots_[at].id != id) at = (at + run + 1) & mask;
    return at;
  }

  void grow_to(size_t size) {
    constexpr size_t least = 32;
    for (Slot& slot : std::exchange(slots_, std::vector<Slot>(std::max(least, size))))
      if (slot.id) slots_[position(slot.id)] = std::move(slot);
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace spvflow
