#include "server/host/validator_words.h"

#include <fmt/format.h>

#include <charconv>

namespace spvflow {
namespace {

constexpr size_t npos = std::string_view::npos;

size_t first_number(const Module& module) {
  constexpr size_t highest_allowed = 4'194'302;
  constexpr size_t unlikely = 3'141'593;
  return std::min(unlikely, highest_allowed + 1 - std::min(highest_allowed, module.id_count()));
}

// What stands between two tokens, without comments or line breaks.
void append_gap(std::string& text, std::string_view gap) {
  bool in_comment = false;
  for (const char c : gap) {
    in_comment = c == ';' || (in_comment && c != '\n');
    if (!in_comment) text += c == '\n' ? ' ' : c;
  }
}

std::optional<size_t> take_leading_number(std::string_view& text) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return number;
}

// spirv-val writes an id as `'12[%name]'`, `<12>`, `%12` or a bare number.
std::string with_own_names(const Module& module, std::string_view message, Id& first_named) {
  const size_t first = first_number(module);
  std::string text;
  while (!message.empty()) {
    std::string_view rest = message;
    const std::optional<size_t> number = take_leading_number(rest);
    const bool is_ours = number && *number >= first && *number - first < module.id_count();
    const size_t bracket = number && rest.starts_with("[%") ? rest.find(']') : npos;
    if (!is_ours && bracket == npos) {
      const size_t length = number ? message.size() - rest.size() : 1;
      text += message.substr(0, length);
      message.remove_prefix(length);
      continue;
    }
    const std::string name =
        is_ours ? module.ids().name(Id(*number - first)) : std::string(rest.substr(1, bracket - 1));
    if (bracket != npos) rest.remove_prefix(bracket + 1);
    if (text.ends_with('%')) text.pop_back();
    if ((text.ends_with('\'') && rest.starts_with('\'')) || (text.ends_with('<') && rest.starts_with('>'))) {
      text.pop_back();
      // In a possessive, one mark both closes the quote and is the apostrophe.
      if (!rest.starts_with("'s")) rest.remove_prefix(1);
    }
    if (is_ours && !first_named) first_named = Id(*number - first);
    text += name;
    message = rest;
  }
  return text;
}

// How many instructions of the binary start in this one of the text. `owed` is the words that the last still lacks.
size_t instructions_in(Inst inst, size_t& owed) {
  if (inst.op() != Op::RawWords || opcode_span(inst).text().starts_with("Op")) {
    owed = 0;
    return 1;
  }
  size_t count = 0;
  for (const Operand word : operands_from(inst, 0)) {
    if (owed == 0) {
      owed = word.number().value_or(0) >> spv::WordCountShift;
      ++count;
    }
    owed -= std::min(owed, word.kind() == WordKind::String ? word.string().size() / 4 + 1 : 1);
  }
  return count;
}

enum class Counted : uint8_t { InText, InBinary };

// From 1.
Inst nth_instruction(const Module& module, size_t number, Counted counted) {
  size_t seen = 0;
  size_t owed = 0;
  for (const auto& section : module.sections())
    for (const Inst inst : section->code)
      if (seen += counted == Counted::InText ? 1 : instructions_in(inst, owed); seen >= number) return inst;
  return {};
}

Complaint complaint_at(const Module& module, Inst inst, std::string_view said) {
  // An indented line repeats the instruction, under spirv-val's names.
  std::string sentence(
      said.substr(0, std::min({said.find("\n  "), said.find("\n\n"), said.find_last_not_of(" \n") + 1})));
  std::ranges::replace(sentence, '\n', ' ');
  Id named;
  std::string message = with_own_names(module, sentence, named);
  if (const size_t arrow = said.find(" --> "); arrow != npos) {
    const std::string_view place = said.substr(arrow + std::string_view(" --> ").size());
    message += fmt::format(" (at {})", place.substr(0, place.find('\n')));
  }
  if (!inst)
    inst = module.definition(named) ? module.definition(named).inst() : nth_instruction(module, 1, Counted::InText);
  return {inst, std::move(message)};
}

// Takes `prefix`, a number and the `: ` after it, wherever the first stands. 0 if they are not there.
size_t take_line(std::string_view& said, std::string_view prefix) {
  if (const size_t at = said.find("error: "); at != npos) said.remove_prefix(at);
  if (!said.starts_with(prefix)) return 0;
  said.remove_prefix(prefix.size());
  const size_t line = take_leading_number(said).value_or(0);
  if (said.starts_with(": ")) said.remove_prefix(2);
  return line;
}

}  // namespace

std::string numbered_text(const Module& module) {
  const size_t first = first_number(module);
  std::string text;
  for (const auto& section : module.sections())
    for (const Inst inst : section->code) {
      Span rest = inst;
      for (const Token token : tokens_of(inst)) {
        if (!token.id() && token.kind() != WordKind::String) continue;
        append_gap(text, Span{rest.chunk, rest.begin, token.offset()}.text());
        text += token.id() ? fmt::format("%{}", first + token.id().value) : std::string(token.span().text());
        rest.begin = token.span().end;
      }
      append_gap(text, rest.text());
      text += '\n';
    }
  return text;
}

// spirv-as counts no line break within a string, so its line is the instruction's number.
Complaint read_assembler_complaint(const Module& module, std::string_view said) {
  const size_t line = take_line(said, "error: ");
  if (take_leading_number(said) && said.starts_with(": ")) said.remove_prefix(2);
  return complaint_at(module, nth_instruction(module, line, Counted::InText), fmt::format("spirv-as: {}", said));
}

Complaint read_validator_complaint(const Module& module, std::string_view said) {
  const size_t line = take_line(said, "error: line ");
  return complaint_at(module, line == 0 ? Inst() : nth_instruction(module, line, Counted::InBinary), said);
}

}  // namespace spvflow
