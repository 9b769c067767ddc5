#pragma once

#include <algorithm>
#include <vector>

namespace spvflow {

template <class Item, class Less = std::ranges::less>
void sort_each_once(std::vector<Item>& items, Less less = {}) {
  std::ranges::sort(items, less);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace spvflow
