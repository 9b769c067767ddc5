#include "server/host/disassembly.h"

#include "analysis/ir/magic.h"
#include "analysis/source/other_contents.h"
#include "analysis/source/source.h"
#include "server/host/hex_stream.h"
#include "server/host/words.h"
#include "server/platform/failure.h"

namespace spvflow {
namespace {

[[noreturn]] void refuse_as_binary(std::string_view file) {
  if (is_foreign_binary(file)) throw Failure(describe_other_binary(file));
  throw Failure(may_hold_spirv(file) ? "this is assembly text already, not a binary; `spvflow check` reads it as it is"
                                     : describe_missing_module(file, ".spv"));
}

// The header and the instructions up to the first that cannot be read. The version and the bound are ones that the
// reader takes.
std::string readable_start(std::vector<uint32_t> words, const Grammar& grammar) {
  constexpr uint32_t highest_bound = 0x3FFFFF;
  words[version_word] = 0x10000;
  words[bound_word] = highest_bound;
  std::vector<size_t> ends;
  for (size_t at = header_words; at < words.size() && words[at] >> spv::WordCountShift != 0;)
    if (at += words[at] >> spv::WordCountShift; at <= words.size()) ends.push_back(at);
  std::string bytes = bytes_of_words(words);
  const auto unreadable = std::ranges::partition_point(ends, [&](size_t end) {
    return read_binary(std::string_view(bytes).substr(0, end * sizeof(uint32_t)), grammar).damage.empty();
  });
  bytes.resize((unreadable == ends.begin() ? header_words : unreadable[-1]) * sizeof(uint32_t));
  return bytes;
}

void print_instructions(Binary binary, std::span<const uint32_t> words, const DisassemblyOptions& options,
                        PrintedBinary& printed) {
  for (const Code& run : binary.runs)
    for (const Inst inst : instructions_of(run))
      if (!printed.first_undecoded && !inst.sound() && !(inst.raw() && options.style.unknown_as_numbers))
        printed.first_undecoded = inst.words().data() - binary.words.data();
  ChunkedText text;
  const Disassembly disassembly(std::move(binary), options.raw_id ? IdNames::Numbers : IdNames::Friendly, text);
  disassembly.write();
  const auto header = static_cast<uint32_t>(header_comments(disassembly.binary().words.first<header_words>()).size());
  printed.text += options.style == DisassemblyStyle() ? text.slice({header, text.size()})
                                                      : styled_instructions(disassembly, text, words, options.style);
}

}  // namespace

std::string binary_in(std::string file) {
  if (is_spirv_binary(file)) return file;
  std::optional<std::string> spelt = read_hex_stream(file);
  if (!spelt) refuse_as_binary(file);
  return std::move(*spelt);
}

std::string disassembled(std::string_view file, IdNames names) {
  if (!is_spirv_binary(file)) refuse_as_binary(file);
  Binary binary = read_binary(file, built_in_grammar);
  if (!binary.damage.empty()) throw Failure(binary.damage);
  ChunkedText text;
  const Disassembly disassembly(std::move(binary), names, text);
  disassembly.write();
  return text.whole();
}

PrintedBinary print_binary(std::string_view binary, const DisassemblyOptions& options, const Grammar& grammar) {
  Binary read = read_binary(binary, grammar);
  PrintedBinary printed{.damage = read.damage};
  if (binary.size() < header_words * sizeof(uint32_t) || binary.size() > max_binary_size)
    return {.damage = read.damage, .is_whole = false};
  const std::vector<uint32_t> words = native_words(binary);
  if (!options.no_header) printed.text = header_comments(std::span(words).first<header_words>());
  std::string start;
  if (!read.damage.empty()) {
    start = readable_start(words, grammar);
    printed.is_whole = start.size() == binary.size();
    read = read_binary(start, grammar);
  }
  if (read.damage.empty()) print_instructions(std::move(read), words, options, printed);
  return printed;
}

}  // namespace spvflow
