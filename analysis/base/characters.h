#pragma once

#include <cstring>
#include <string_view>

namespace spvflow {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// As `==`, but with no call for most names, which are shorter than a call is worth.
inline bool is_same_text(std::string_view one, std::string_view other) {
  const size_t size = one.size();
  // The two ends may overlap.
  const auto has_same_ends = [&](size_t bytes) {
    return std::memcmp(one.data(), other.data(), bytes) == 0 &&
           std::memcmp(one.data() + size - bytes, other.data() + size - bytes, bytes) == 0;
  };
  if (size != other.size()) return false;
  if (size >= 8 && size <= 16) return has_same_ends(8);
  return size >= 4 && size < 8 ? has_same_ends(4) : one == other;
}

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace spvflow
