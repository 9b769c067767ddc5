#include "analysis/source/written_words.h"

#include <fmt/format.h>

#include <array>

#include "analysis/ir/binary.h"
#include "analysis/source/lines.h"

namespace spvflow {
namespace {

constexpr size_t word_bytes = 4;

// A word's text runs to the next word's, and the header's comments stand for the magic number.
void write_disassembly(const DisassembledWords& shown, const WrittenWords& words, Excerpt& excerpt) {
  std::vector<std::pair<uint32_t, size_t>> starts{{0, 0}};
  for (size_t word = 0; word < shown.offsets.size(); ++word)
    if (shown.offsets[word] > 0) starts.emplace_back(shown.offsets[word], word);
  std::ranges::sort(starts);
  starts.emplace_back(static_cast<uint32_t>(shown.text.size()), 0);
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    const auto [offset, word] = starts[i];
    excerpt.write(std::string_view(shown.text).substr(offset, starts[i + 1].first - offset), words.sources[word]);
  }
}

}  // namespace

void WrittenWords::add(char byte, std::string_view source) {
  sources.resize(bytes.size() / word_bytes + 1, source);
  sources.back() = {sources.back().data(), source.data() + source.size()};
  bytes += byte;
}

bool WrittenWords::is_module() const {
  if (bytes.size() <= header_words * word_bytes || !is_spirv_binary(bytes)) return false;
  const size_t major = bytes.starts_with(little_endian_magic) ? 6 : 5;
  return bytes[4] == 0 && bytes[major] == 1 && bytes[7] == 0;
}

void add_written_words(const WrittenWords& words, const Origin& origin, const Reading& reading, HostSource& source) {
  DisassembledWords shown{.damage = words.damage, .text = "; SPIR-V\n"};
  if (reading.disassemble && words.damage.empty()) shown = reading.disassemble(words.bytes, reading.hint.grammar());
  Excerpt excerpt;
  excerpt.origin = origin;
  if (origin.stands_alone && shown.damage.empty())
    if (const TextScan found = scan_text(shown.text); found.last != Op::FunctionEnd)
      shown.damage = "these words stop before the end of their module";
  if (shown.damage.empty()) {
    excerpt.origin.is_binary = true;
    excerpt.origin.assembled_for = fmt::format("spv1.{}", shown.version);
    write_disassembly(shown, words, excerpt);
  } else {
    excerpt.origin.damage = shown.damage;
    excerpt.hole(unknown_text, words.sources.front());
  }
  source.add(std::move(excerpt), {});
}

void find_written_words(std::span<const std::string_view> lines, const Origin& origin, const Reading& reading,
                        HostSource& source) {
  if (!may_hold_written_words({lines.front().data(), lines.back().data() + lines.back().size()})) return;
  for (const WrittenWords& words : find_hex_dumps(lines)) add_written_words(words, origin, reading, source);
  // Line by line, since the marks of a quote may lie between them, and prose may seem to open a comment.
  ProgramTokens tokens;
  for (const std::string_view line : lines) {
    const std::vector<ProgramToken> more = split_program(line, Language::Cpp).tokens;
    tokens.tokens.insert(tokens.tokens.end(), more.begin(), more.end());
  }
  for (const WrittenWords& words : find_number_lists(tokens)) add_written_words(words, origin, reading, source);
}

bool may_hold_written_words(std::string_view text) {
  // The magic number as a word, as bytes and as halves, in each order, and in decimal. Zeros are left out.
  constexpr std::array<uint32_t, 6> spellings = {0x72323, 0x32237, 0x23723, 0x23732, 0x34787, 0x32357};
  uint32_t digits = 0;  // the last five, four bits each
  for (const char c : text) {
    if (c >= '1' && c <= '9') {
      digits = (digits << 4 | static_cast<uint32_t>(c - '0')) & 0xFFFFF;
      if (std::ranges::count(spellings, digits) > 0) return true;
    } else if (c != '0' && c != 'x' && c != 'X' && c != ',' && !is_blank(c)) {
      digits = 0;
    }
  }
  return false;
}

}  // namespace spvflow
