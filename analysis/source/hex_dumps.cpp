// A hex dump has lines of an offset, groups of digits, and the same bytes as characters. Only the groups are always
// there.

#include <charconv>

#include "analysis/source/lines.h"
#include "analysis/source/written_words.h"

namespace spvflow {
namespace {

// Without any `0x`. Empty unless the word is all hexadecimal.
std::string_view hex_digits(std::string_view word) {
  if (word.starts_with("0x") || word.starts_with("0X")) word.remove_prefix(2);
  return word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos ? word : "";
}

std::optional<uint64_t> number_in_base(std::string_view digits, int base) {
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return error == std::errc() && stop == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

// How a dump writes its lines. The first, which has the magic number, decides.
struct DumpLayout {
  bool has_offsets = false;
  bool is_reversed = false;  // each group is a little-endian number
  size_t digits = SIZE_MAX;  // in a group, at most
  size_t groups = SIZE_MAX;  // before the characters, if it has those
};

struct DumpLine {
  std::string_view offset;
  std::vector<std::string_view> groups;
  bool has_more = false;

  DumpLine(std::string_view line, const DumpLayout& layout) {
    constexpr size_t widest_gap = 2;  // a wider one pads the last line
    line = trimmed(line);
    // The quotes of a string or of a span of code may stand around the dump.
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("\"'`")));
    line = line.substr(0, line.find_last_not_of("\"'`") + 1);
    if (layout.has_offsets) {
      const std::string_view word = take_word(line);
      offset = hex_digits(word.substr(0, word.size() - (word.ends_with(':') ? 1 : 0)));
    }
    for (std::string_view ahead = line; !ahead.empty() && groups.size() < layout.groups; line = ahead) {
      const std::string_view word = take_word(ahead);
      const size_t digits = hex_digits(word).size();
      if (digits == 0 || digits % 2 == 1 || digits > layout.digits) break;
      groups.push_back(word);
      if (layout.groups != SIZE_MAX && line.size() - ahead.size() > word.size() + widest_gap) line = {};
      if (line.empty()) return;
    }
    has_more = !line.empty();
  }

  void add_to(WrittenWords& words, const DumpLayout& layout) const {
    constexpr size_t word_digits = 8;
    for (const std::string_view group : groups) {
      const std::string_view digits = hex_digits(group);
      for (size_t at = 0; at < digits.size(); at += 2) {
        const std::string_view byte = digits.substr(layout.is_reversed ? digits.size() - 2 - at : at, 2);
        words.add(static_cast<char>(*number_in_base(byte, 16)),
                  layout.is_reversed || digits.size() <= word_digits ? group : byte);
      }
    }
  }
};

// None unless the line starts a binary.
std::optional<DumpLayout> layout_of_dump(std::string_view line) {
  if (!may_hold_written_words(line)) return std::nullopt;
  for (const bool has_offsets : {false, true})
    for (const bool is_reversed : {false, true}) {
      DumpLayout layout{has_offsets, is_reversed};
      const DumpLine first(line, layout);
      WrittenWords start;
      first.add_to(start, layout);
      if (!is_spirv_binary(start.bytes) || (has_offsets && first.offset.empty())) continue;
      layout.digits = hex_digits(first.groups[0]).size();
      if (first.has_more) layout.groups = first.groups.size();
      return layout;
    }
  return std::nullopt;
}

class DumpReader {
 public:
  DumpReader(const DumpLayout& layout, size_t& repeats_left) : layout_(layout), repeats_left_(repeats_left) {}

  // False if the line is no part of the dump.
  bool read(std::string_view text) {
    if (trimmed(text).empty()) return follows_blank_ = true;
    if (trimmed(text) == "*") {
      star_ = trimmed(text);
      return true;
    }
    const DumpLine line(text, layout_);
    if (layout_.has_offsets ? line.offset.empty() : line.groups.empty()) return false;
    if (line.has_more && (line.groups.empty() || layout_.groups == SIZE_MAX)) return false;
    const bool starts_again =
        layout_.has_offsets ? line.offset == first_offset_ : follows_blank_ && layout_of_dump(text);
    if (starts_again && !words.bytes.empty()) return false;
    if (layout_.has_offsets) move_to(line.offset);
    if (!star_.empty()) words.damage = "this hex dump has no offsets to show how many lines its `*` stands for";
    last_line_ = words.bytes.size();
    line.add_to(words, layout_);
    follows_blank_ = false;
    return true;
  }

  WrittenWords words;

 private:
  // A `*` stands for as many copies of the line above it as lead to this offset.
  void move_to(std::string_view offset) {
    if (words.bytes.empty()) first_offset_ = offset;
    const auto distance = [&](int base) {
      return number_in_base(offset, base).value_or(0) - number_in_base(first_offset_, base).value_or(0);
    };
    // The second line shows how offsets are written. Line numbers fit no base.
    if (last_line_ == 0 && !words.bytes.empty())
      for (const int base : {8, 10, 16})
        if (distance(base) == words.bytes.size()) base_ = base;
    if (base_ == 0) return;
    const size_t period = words.bytes.size() - std::min(last_line_, words.bytes.size());
    for (; !star_.empty() && period > 0 && words.bytes.size() < distance(base_) && repeats_left_ > 0; --repeats_left_)
      words.add(words.bytes[words.bytes.size() - period], star_);
    star_ = {};
    if (distance(base_) > words.bytes.size()) words.damage = "this hex dump leaves out some of its binary";
    if (distance(base_) >= words.bytes.size()) return;
    // The last line has only the size, and the group above it may be padded.
    if (words.bytes.size() - distance(base_) < layout_.digits / 2) return words.bytes.resize(distance(base_));
    words.damage = "this hex dump has more bytes than its offsets count";
  }

  DumpLayout layout_;
  size_t& repeats_left_;
  std::string_view first_offset_;
  std::string_view star_;
  int base_ = 0;
  size_t last_line_ = 0;  // where its bytes start
  bool follows_blank_ = false;
};

}  // namespace

std::vector<WrittenWords> find_hex_dumps(std::span<const std::string_view> lines) {
  // So that a few lines cannot stand for gigabytes.
  constexpr size_t repeated_bytes_a_line = 4096;
  size_t repeats_left = repeated_bytes_a_line * std::min<size_t>(lines.size(), 1024);
  std::vector<WrittenWords> found;
  for (size_t at = 0; at < lines.size();) {
    const std::optional<DumpLayout> layout = layout_of_dump(lines[at++]);
    if (!layout) continue;
    DumpReader reader(*layout, repeats_left);
    reader.read(lines[at - 1]);
    while (at < lines.size() && reader.read(lines[at])) ++at;
    if (reader.words.is_module()) found.push_back(std::move(reader.words));
  }
  return found;
}

}  // namespace spvflow
