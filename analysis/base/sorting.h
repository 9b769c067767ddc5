#pragma once

#include <algorithm>
#include <vector>

namespace spvflow {

template <class Items, class Less = std::ranges::less>
void sort_each_once(Items& items, Less less = {}) {
  if (items.size() < 2) return;
  std::ranges::sort(items, less);
  for (auto repeats = std::ranges::unique(items).size(); repeats > 0; --repeats) items.pop_back();
}

}  // namespace spvflow
