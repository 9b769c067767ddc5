#include "analysis/base/edit.h"

#include <algorithm>

namespace spvflow {

std::string edited(std::string_view text, std::span<const Edit> edits) {
  std::string result;
  result.reserve(text.size());
  uint32_t copied = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(copied, edit.range.begin - copied)).append(edit.text);
    copied = edit.range.end;
  }
  return result.append(text.substr(copied));
}

std::vector<Edit> composed(std::span<const Edit> first, std::span<const Edit> second, std::string_view result) {
  // Both are laid out on the text in between, where runs that meet become one edit.
  struct Change {
    int64_t begin;
    int64_t end;
    int64_t growth_before;
    int64_t growth_after;
  };
  const auto growth = [](const Edit& edit) {
    return static_cast<int64_t>(edit.text.size()) - (edit.range.end - edit.range.begin);
  };
  std::vector<Change> changes;
  int64_t shift = 0;
  for (const Edit& edit : first) {
    changes.push_back({edit.range.begin + shift, edit.range.end + shift + growth(edit), growth(edit), 0});
    shift += growth(edit);
  }
  for (const Edit& edit : second) changes.push_back({edit.range.begin, edit.range.end, 0, growth(edit)});
  std::ranges::sort(changes, {}, &Change::begin);

  std::vector<Edit> total;
  int64_t before = 0;
  int64_t after = 0;
  for (size_t i = 0; i < changes.size();) {
    const int64_t original_begin = changes[i].begin - before;
    const int64_t result_begin = changes[i].begin + after;
    int64_t end = changes[i].end;
    for (; i < changes.size() && changes[i].begin <= end; ++i) {
      end = std::max(end, changes[i].end);
      before += changes[i].growth_before;
      after += changes[i].growth_after;
    }
    total.push_back({{static_cast<uint32_t>(original_begin), static_cast<uint32_t>(end - before)},
                     std::string(result.substr(static_cast<size_t>(result_begin),
                                               static_cast<size_t>(end + after - result_begin)))});
  }
  return total;
}

}  // namespace spvflow
