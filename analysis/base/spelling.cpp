#include "analysis/base/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace spvflow {
namespace {

constexpr size_t longest_word = Nearest::any_distance;

char folded(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// A bit for each letter, whatever its case. Other characters share them.
uint32_t letters_of(std::string_view word) {
  uint32_t letters = 0;
  for (const char c : word) letters |= 1U << (c & 31);
  return letters;
}

// Edits, counting a swap of neighbours as one and ignoring case. Gives up once past `limit`.
size_t edit_distance(std::string_view a, std::string_view b, size_t limit) {
  // Each letter that only one word has takes an edit, which rules out most words cheaply.
  const uint32_t of_a = letters_of(a);
  const uint32_t of_b = letters_of(b);
  if (const auto lacking = static_cast<size_t>(std::max(std::popcount(of_a & ~of_b), std::popcount(of_b & ~of_a)));
      lacking > limit)
    return lacking;
  std::array<std::array<uint8_t, longest_word + 1>, 3> rows;
  for (size_t j = 0; j <= b.size(); ++j) rows[0][j] = static_cast<uint8_t>(j);
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    uint8_t least = row[0] = static_cast<uint8_t>(i);
    for (size_t j = 1; j <= b.size(); ++j) {
      const int change = folded(a[i - 1]) == folded(b[j - 1]) ? 0 : 1;
      int cost = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost = std::min(cost, rows[(i + 1) % 3][j - 2] + 1);
      row[j] = static_cast<uint8_t>(cost);
      least = std::min(least, row[j]);
    }
    if (least > limit) return least;
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

Nearest::Nearest(std::string_view written, size_t farthest)
    : written_(farthest > 0 ? written.substr(0, longest_word) : written),
      distance_to_beat_(farthest > 0 ? farthest : std::clamp<size_t>(written.size() / 4, 1, 3)) {}

bool Nearest::offer(std::string_view word) {
  const size_t longer = std::max(word.size(), written_.size());
  const size_t shorter = std::min(word.size(), written_.size());
  if (longer > longest_word || longer - shorter > distance_to_beat_) return false;
  const size_t distance = edit_distance(written_, word, distance_to_beat_);
  if (distance > distance_to_beat_) return false;
  const auto shared_prefix = static_cast<size_t>(std::ranges::mismatch(written_, word).in2 - word.begin());
  if (!best_.empty() && distance == distance_to_beat_ && shared_prefix <= best_shared_prefix_) return false;
  best_ = word;
  distance_to_beat_ = distance;
  best_shared_prefix_ = shared_prefix;
  return true;
}

std::string in_backticks(std::string_view text) {
  size_t shown = std::min({text.size(), text.find_first_of("\r\n"), size_t{60}});
  while (shown > 0 && shown < text.size() && (text[shown] & 0xC0) == 0x80) --shown;
  return fmt::format("`{}{}`", text.substr(0, shown), shown < text.size() ? "…" : "");
}

std::string abridged_list(std::vector<std::string> parts, size_t most, std::string_view separator) {
  if (parts.size() > most) {
    parts[most] = fmt::format("{} more", parts.size() - most);
    parts.resize(most + 1);
  }
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace spvflow
