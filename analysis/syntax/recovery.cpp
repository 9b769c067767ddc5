// The part of InstructionParser that says what a faulty instruction was meant to be, and gets past it.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/syntax/fault_words.h"
#include "analysis/syntax/instruction_parser.h"
#include "analysis/syntax/literals.h"

namespace spvflow {
namespace {

// Whether it is an opcode but for a slip in its `Op`, as in `0pStore` or `pStore`.
bool has_garbled_prefix(std::string_view word) {
  constexpr size_t longest = 3;
  for (size_t length = 1; length <= longest && length < word.size(); ++length) {
    const auto last = static_cast<unsigned char>(word[length - 1]);
    if (last < 0x80 && std::isalnum(last) == 0) return false;
    if (word.substr(0, length).find_first_of("Op") != std::string_view::npos &&
        find_opcode("Op" + std::string(word.substr(length))) != Op::Unrecognized)
      return true;
  }
  return false;
}

}  // namespace

// Recovers from a line that starts almost like an instruction. False if it is nothing like one.
bool InstructionParser::parse_damaged_head() {
  const Lexeme first = current_;
  const std::string_view word = text_of(first);
  const bool opcode_follows = following_.shape == Shape::Opcode && !following_.starts_line;
  if (first.is_id()) {
    const bool is_c_label = word.ends_with(':') && following_.starts_line;
    const std::string_view name = word.substr(0, is_c_label ? word.size() - 1 : word.find('='));
    if (IdTable::is_valid(name.substr(1))) {
      instruction_.has_result = true;
      tokens_.push_back({first.begin, WordKind::Result, ids_->intern(name.substr(1)).value});
    }
    if (is_c_label && instruction_.has_result) {
      const std::string label = fmt::format("{} = OpLabel", name);
      fault(FaultKind::NotAnInstruction, first, fmt::format("a label is written `{}`", label), label);
    }
    const bool joined =
        (!is_c_label && name.size() < word.size()) || (!following_.starts_line && text_[following_.begin] == '=');
    fault(FaultKind::NotAnInstruction, first,
          joined ? "`=` needs a space on each side"
                 : fmt::format("`=` and an opcode must follow {}", in_backticks(name)));
    resume_at(joined ? static_cast<uint32_t>(text_.find('=', first.begin) + 1) : first.end);
    while (continues_line() && current_.shape != Shape::Opcode && !(current_.is_id() && at_instruction())) take();
    return true;
  }
  if (first.shape == Shape::Equals ? opcode_follows : following_.shape == Shape::Equals && !following_.starts_line) {
    if (first.shape != Shape::Equals) take();
    const Lexeme equals = current_;
    if (following_.shape == Shape::Opcode && !following_.starts_line) {
      fault(FaultKind::MissingResult, first.begin, equals.end, "an id such as %name must come before `=`");
      take();
      return true;
    }
    return false;
  }
  const bool opcode_in_other_case =
      word.size() > 4 && word.size() < 64 && (word[0] | 0x20) == 'o' && (word[1] | 0x20) == 'p';
  return (opcode_in_other_case || has_garbled_prefix(word)) && guess_opcode(first).is(trait::known);
}

const Entry& InstructionParser::guess_opcode(const Lexeme& word) {
  const auto [guess, is_new] = opcode_guesses_.try_emplace(text_of(word));
  if (is_new) {
    Nearest nearest(text_of(word));
    for (const EntryTable::Spelling& known : grammar_.opcodes.spellings) nearest.offer(known.name);
    const std::string prefixed = "Op" + std::string(text_of(word));
    guess->second = grammar_.opcodes.find(prefixed) ? prefixed : nearest.best();
  }
  return opcode_named(guess->second);
}

void InstructionParser::reject_early_end(const Lexeme& opcode, OperandCursor cursor) {
  const OperandSpec& spec = *cursor.expected();
  const bool none_fits = grammar_.kind(spec.kind).is_mask && number_named(grammar_, spec.kind, "None").number &&
                         cursor.take(0) && !cursor.needs_more();
  const std::string_view written = text_.substr(opcode.begin, consumed_ - opcode.begin);
  fault(FaultKind::MissingOperand, opcode.begin, consumed_,
        missing_operand_message(grammar_, instruction_.opcode->name, spec),
        none_fits && written.find('\n') == std::string_view::npos ? fmt::format("{} None", written) : "");
}

void InstructionParser::reject_name(const OperandSpec& spec, std::string_view part) {
  Nearest nearest(part);
  std::vector<std::string_view> names;
  for (const EntryTable::Spelling& enumerant : grammar_.kind(spec.kind).enumerants.spellings)
    names.push_back(enumerant.name);
  if (spec.kind == WordKind::SpecOpcode)
    for (const Entry& opcode : grammar_.opcodes.entries)
      if (opcode.is(trait::specializable)) names.push_back(opcode.name.substr(2));
  for (const std::string_view name : names) nearest.offer(name);
  std::string advice = fmt::format("did you mean {}?", nearest.best());
  if (nearest.best().empty()) {
    const size_t shown = std::min<size_t>(names.size(), 4);
    advice = fmt::format("write a name such as {}", fmt::join(std::span(names).first(shown), ", "));
  }
  const auto begin = static_cast<uint32_t>(part.data() - text_.data());
  fault(FaultKind::UnknownEnumerant, begin, begin + static_cast<uint32_t>(part.size()),
        fmt::format(
            "{} is no {}; {}", in_backticks(part),
            spec.kind == WordKind::SpecOpcode ? "opcode that OpSpecConstantOp takes" : grammar_.kind(spec.kind).name,
            advice),
        nearest.best());
}

void InstructionParser::reject_operand(const OperandSpec& spec) {
  const std::string_view word = text_of(current_);
  if (current_.shape == Shape::OpenQuote && spec.kind == WordKind::String) {
    fault(FaultKind::UnclosedString, current_, "this string has no closing quote");
  } else if ((spec.kind == WordKind::Integer || spec.kind == WordKind::Float) && looks_numeric(word)) {
    fault(FaultKind::BadLiteral, current_, parse_number(word, number_type_of(spec.kind)).problem);
  } else {
    const bool lacks_percent = is_id(spec.kind) && IdTable::is_valid(word) && !looks_numeric(word);
    fault(FaultKind::MalformedOperand, current_,
          fmt::format("the {} operand of {} must be {}, not {}", spec.name, instruction_.opcode->name, what_fits(spec),
                      in_backticks(word)),
          lacks_percent ? "%" + std::string(word) : "");
  }
}

// Keeps the ids of a damaged instruction, for navigation, and leaves it at the end of its line.
void InstructionParser::skip_rest() {
  const uint32_t line_end = consumed_;
  while (continues_line()) {
    // A stray opcode right after the fault belongs to the same slip, unless this line holds whole instructions.
    const bool stray_opcode = current_.shape == Shape::Opcode && consumed_ == line_end && !faults.empty() &&
                              faults.back().kind == FaultKind::MissingOperand &&
                              !opcode_named(text_of(current_)).is(trait::control_flow);
    if (at_instruction() && !stray_opcode) break;
    const Id id = intern(current_);
    add(id ? WordKind::Id : WordKind::Invalid, id.value);
  }
}

}  // namespace spvflow
