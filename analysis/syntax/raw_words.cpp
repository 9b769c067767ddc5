// The part of InstructionParser for operands that the grammar cannot place: `!word`, OpUnknown and extended ones.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/syntax/instruction_parser.h"
#include "analysis/syntax/literals.h"

namespace spvflow {

// An operand that is known by its looks alone. False, with nothing consumed, if it is none.
bool InstructionParser::parse_untyped(BareWords bare_words) {
  const bool allow_words = bare_words == BareWords::Taken;
  const std::string_view word = text_of(current_);
  if (const Id id = intern(current_)) {
    add(WordKind::Id, id.value);
  } else if (at_hole()) {
    instruction_.raw = true;
    add(WordKind::Invalid);
  } else if (word[0] == '!') {
    const ParsedNumber number = parse_number(word.substr(1), {});
    if (!number.problem.empty()) fault(FaultKind::BadLiteral, current_, "after `!`, " + number.problem);
    instruction_.raw = true;
    add(WordKind::Raw, static_cast<uint32_t>(number.bits));
  } else if (word[0] == '"' && (instruction_.raw || !allow_words)) {
    return parse_string();
  } else if (current_.shape == Shape::Word && looks_numeric(word)) {
    // Among raw words nothing gives it a type.
    const bool is_raw = instruction_.raw || !allow_words;
    const ParsedNumber number = is_raw ? parse_untyped_number(word) : ParsedNumber();
    if (!number.problem.empty()) fault(FaultKind::BadLiteral, current_, number.problem);
    add(is_raw ? WordKind::Integer : WordKind::Pending, static_cast<uint32_t>(number.bits));
  } else if (allow_words && !instruction_.raw &&
             (continues_line() || (current_.shape == Shape::Word && following_.shape != Shape::Equals))) {
    add(WordKind::Pending);
  } else {
    return false;
  }
  return true;
}

void InstructionParser::parse_raw_words() {
  instruction_.op = Op::RawWords;
  while (!at_instruction() && parse_untyped(BareWords::Refused)) {
  }
  if (continues_line() && !at_instruction())
    fault(
        FaultKind::MalformedOperand, current_,
        fmt::format("{} cannot follow a raw word: only numbers, strings and ids can", in_backticks(text_of(current_))));
  if (instruction_.damaged) skip_rest();
}

// `OpUnknown(opcode, word count)`, then one operand for each word but the first.
void InstructionParser::parse_op_unknown() {
  const Lexeme word = current_;
  instruction_.raw = true;
  const std::string_view ahead = text_.substr(word.begin, 256);
  horizon_ = std::max(horizon_, word.begin + 257);
  std::string head(ahead.substr(0, ahead.find(')') + 1));
  const auto head_end = static_cast<uint32_t>(word.begin + head.size());
  std::erase_if(head, is_blank);
  constexpr std::string_view opening = "OpUnknown(";
  const size_t comma = head.find(',');
  ParsedNumber opcode{.problem = "none"};
  ParsedNumber words;
  if (head.starts_with(opening) && comma != std::string::npos) {
    opcode = parse_number(std::string_view(head).substr(opening.size(), comma - opening.size()), {.width = 16});
    words = parse_number(std::string_view(head).substr(comma + 1, head.size() - comma - 2), {.width = 16});
  }
  if (!opcode.problem.empty() || words.bits == 0) {
    fault(FaultKind::MalformedOperand, word, "write OpUnknown(opcode, word count), with a word count of at least 1");
    take();
    return;
  }
  if (instruction_.has_result)
    fault(FaultKind::UnexpectedResult, word, "OpUnknown cannot be given an id; write the id among its operands");
  tokens_.push_back({word.begin, WordKind::Raw, static_cast<uint32_t>(words.bits << 16 | opcode.bits)});
  resume_at(head_end);
  uint64_t missing = words.bits - 1;
  while (missing > 0 && !at_instruction() && parse_untyped(BareWords::Refused)) --missing;
  if (missing > 0) {
    fault(FaultKind::MissingOperand, word.begin, consumed_,
          fmt::format("the word count asks for {}: numbers, strings or ids", counted(missing, "more operand")));
  } else if (continues_line() && !at_instruction() && text_[current_.begin] != '!') {
    fault(FaultKind::ExtraOperand, current_, "the word count leaves no room for this operand");
  }
}

}  // namespace spvflow
