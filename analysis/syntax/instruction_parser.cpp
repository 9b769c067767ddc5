#include "analysis/syntax/instruction_parser.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/syntax/literals.h"
#include "analysis/syntax/plain_lines.h"

namespace spvflow {
namespace {

constexpr size_t max_instruction_words = 65535;

}  // namespace

InstructionParser::InstructionParser(const std::string& text, uint32_t line_start)
    : source_(text), text_(text), lexer_(text) {
  // The line break above tells the lexer that a line starts.
  resume_at(line_start > 0 ? line_start - 1 : 0);
}

void InstructionParser::take() {
  consumed_ = current_.end;
  current_ = following_;
  following_ = lexer_.next();
}

void InstructionParser::resume_at(uint32_t offset) {
  horizon_ = horizon();
  lexer_.seek(offset);
  consumed_ = offset;
  current_ = lexer_.next();
  following_ = lexer_.next();
}

void InstructionParser::add(TokenKind kind, uint32_t value) {
  tokens.push_back({current_.begin, kind, value});
  take();
}

void InstructionParser::fault(FaultKind kind, uint32_t begin, uint32_t end, std::string message,
                              std::string replacement) {
  if (!instruction_.damaged)
    faults.push_back(
        {kind, static_cast<uint32_t>(instructions.size()), begin, end, std::move(message), std::move(replacement)});
  instruction_.damaged = true;
}

void InstructionParser::fault(FaultKind kind, const Lexeme& at, std::string message, std::string replacement) {
  fault(kind, at.begin, at.end, std::move(message), std::move(replacement));
}

bool InstructionParser::at_instruction() const {
  if (at_hole() && !current_.is_id()) return current_.starts_line || following_.shape == Shape::Equals;
  if (!current_.is_id()) return current_.shape == Shape::Opcode || current_.shape >= Shape::Header;
  if (following_.shape == Shape::Equals) return true;
  // `%x OpLoad` on a line of its own has lost its `=`; as an operand, %x could never assemble.
  return current_.starts_line && following_.shape == Shape::Opcode && !following_.starts_line &&
         has(grammar::find_opcode(text_of(following_)), trait::has_result);
}

Id InstructionParser::intern(const Lexeme& lexeme) {
  if (lexeme.shape == Shape::NumericId) return ids_->intern(lexeme.number);
  if (lexeme.shape != Shape::Id) return {};
  const std::string_view spelling = text_of(lexeme).substr(1);
  return IdTable::is_valid(spelling) || at_named_hole() ? ids_->intern(spelling) : Id();
}

void InstructionParser::parse(IdTable& ids) {
  ids_ = &ids;
  instruction_ = {.opcode_offset = current_.begin, .first_token = static_cast<uint32_t>(tokens.size())};
  if (allows_holes_ && parse_holed_head()) return instructions.push_back(instruction_);
  if ((current_.is_id() || at_named_hole()) && following_.shape == Shape::Equals) {
    parse_result();
  } else if (text_[current_.begin] == '!' && current_.shape == Shape::Word) {
    parse_raw_words();
  } else if (current_.shape != Shape::Opcode && !parse_damaged_head()) {
    instruction_.op = Op::PlainText;
    resume_at(static_cast<uint32_t>(std::min(text_.size(), text_.find('\n', current_.begin))));
  }
  if (instruction_.op == Op::Unrecognized) {
    const Lexeme opcode = current_;
    instruction_.op = parse_opcode();
    if (has(instruction_.op, trait::known)) parse_operands(opcode);
    if (instruction_.damaged) skip_rest();
    if (consumed_ - opcode.begin > max_instruction_words) check_length(opcode);
  }
  instructions.push_back(instruction_);
}

bool InstructionParser::parse_plain(IdTable& ids, uint32_t limit) {
  const PlainRun run = parse_plain_lines(source_, current_.begin, limit, ids, instructions, tokens);
  horizon_ = std::max(horizon_, run.horizon);
  if (run.end > 0) resume_at(run.end);
  return run.end > 0;
}

void InstructionParser::give_back(uint32_t offset) {
  if (instructions.back().damaged) faults.pop_back();
  tokens.resize(instructions.back().first_token);
  instructions.pop_back();
  resume_at(offset);
}

void InstructionParser::parse_result() {
  if (const Id id = current_.is_id() ? intern(current_) : ids_->intern(text_of(current_))) {
    instruction_.has_result = true;
    add(TokenKind::Result, id.value);
  } else {
    fault(FaultKind::MissingResult, current_,
          fmt::format("{} is not an id: after `%` come only letters, digits and `_`", in_backticks(text_of(current_))));
    take();
  }
  instruction_.opcode_offset = current_.begin;
  take();
}

Op InstructionParser::parse_opcode() {
  const Lexeme word = current_;
  const bool after_head = instruction_.has_result || instruction_.damaged;
  const bool absent = after_head && (word.shape != Shape::Opcode || instruction_.damaged) && word.starts_line;
  if (absent || (word.is_id() && at_instruction())) {
    fault(FaultKind::NotAnInstruction, instruction_.opcode_offset, consumed_, "an opcode must follow `=`");
    return Op::Unrecognized;
  }
  instruction_.opcode_offset = word.begin;
  if (at_hole()) {
    take();
    parse_past_hole();
    return Op::Unrecognized;
  }
  const std::string_view name = text_of(word);
  Op op = grammar::find_opcode(name);
  if (op == Op::Unrecognized && name.substr(0, name.find('(')) == "OpUnknown") {
    parse_op_unknown();
    return Op::RawWords;
  }
  take();
  if (op == Op::Unrecognized) {
    // A guess stands in for the opcode, so that the block keeps its shape and the slip costs one error.
    op = guess_opcode(word);
    const std::string& guess = opcode_guesses_[name];
    fault(FaultKind::UnknownOpcode, word,
          guess.empty() ? fmt::format("{} is not an opcode of SPIR-V {}", in_backticks(name), grammar::revision())
                        : fmt::format("{} is not an opcode; did you mean {}?", in_backticks(name), guess),
          guess);
  } else if (has(op, trait::has_result) && !instruction_.has_result) {
    fault(FaultKind::MissingResult, word, fmt::format("{0} needs a result id: write `%name = {0}`", name));
  } else if (!has(op, trait::has_result) && instruction_.has_result) {
    fault(FaultKind::UnexpectedResult, tokens.back().offset, word.end,
          fmt::format("{} has no result, so it cannot be given an id", name), std::string(name));
  }
  return op;
}

void InstructionParser::parse_operands(const Lexeme& opcode) {
  OperandCursor cursor(grammar::opcode(instruction_.op).operands);
  while (const OperandSpec* spec = cursor.expected()) {
    // In `OpBranch %a`, newline, `= OpLabel`, the `=` has lost its own id.
    const bool equals_on_next_line =
        current_.is_id() && continues_line() && following_.starts_line && cursor.needs_more();
    if (at_instruction() && !equals_on_next_line) break;
    if (at_hole() && (spec->category > Category::Id || !current_.is_id() || !at_named_hole())) return parse_past_hole();
    if (spec->category == Category::ExtendedName) {
      if (!parse_untyped(BareWords::Taken)) break;
      while (!at_instruction() && parse_untyped(BareWords::Taken)) {
      }
      return;
    }
    if (parse_operand(cursor)) continue;
    if (text_[current_.begin] == '!' && parse_untyped(BareWords::Refused)) {
      instruction_.raw = true;
      while (!at_instruction() && parse_untyped(BareWords::Refused)) {
      }
      cursor = OperandCursor({});
      break;
    }
    if (!continues_line()) break;
    reject_operand(*spec);
    return;
  }
  if (cursor.needs_more() && hole_may_supply_operands()) {
    instruction_.raw = true;
  } else if (cursor.needs_more()) {
    reject_early_end(opcode, cursor);
  } else if (continues_line() && !at_instruction() && !at_hole() &&
             (text_[current_.begin] != '!' || current_.shape != Shape::Word)) {
    fault(FaultKind::ExtraOperand, current_,
          fmt::format("{} is one operand too many for {}", in_backticks(text_of(current_)), name_of(instruction_.op)));
  }
}

// False, with nothing consumed, if the word does not fit.
bool InstructionParser::parse_operand(OperandCursor& cursor) {
  const Category category = cursor.expected()->category;
  if (category <= Category::Id) {
    const Id id = intern(current_);
    if (!id) return false;
    add(category == Category::Id ? TokenKind::Id : TokenKind::Type, id.value);
  } else if (category == Category::String) {
    if (!parse_string()) return false;
  } else if (current_.shape != Shape::Word) {
    return false;
  } else if (category == Category::TypedNumber) {
    if (!looks_numeric(text_of(current_))) return false;
    add(TokenKind::Number);
  } else if (category <= Category::Float) {
    const auto kind = category == Category::Float ? NumberType::Kind::Float : NumberType::Kind::Unsigned;
    const ParsedNumber number = parse_number(text_of(current_), {.kind = kind});
    if (!number.problem.empty()) return false;
    add(TokenKind::Number, static_cast<uint32_t>(number.bits));
  } else {
    return parse_name(cursor);
  }
  cursor.advance();
  return true;
}

bool InstructionParser::parse_name(OperandCursor& cursor) {
  const OperandSpec& spec = *cursor.expected();
  const std::string_view word = text_of(current_);
  const bool may_be_newer = cursor.needs_more() && grammar::has_vendor_tag(word);
  if (word[0] == '!' || (current_.starts_line && !may_be_newer && !OperandCursor(cursor).take_name(word).known))
    return false;
  const OperandCursor::Named named = cursor.take_name(word);
  if (!named.known) {
    reject_name(spec, named.unknown_part.empty() ? word : named.unknown_part);
    cursor = OperandCursor({});
  }
  add(named.known ? TokenKind::Enumerant : TokenKind::Invalid, named.value);
  return true;
}

bool InstructionParser::parse_string() {
  if (text_[current_.begin] != '"') return false;
  const uint32_t begin = current_.begin;
  WordEnd word{current_.end, current_.shape == Shape::OpenQuote};
  if (word.quote_open) {
    word = end_of_word(text_, begin, Quotes::SpanLines);
    horizon_ = std::max(horizon_, word.end + 1);
  }
  // spirv-as lets the end of the file close a string whose last byte is a quote.
  const bool closed = !word.quote_open || word.end == text_.size();
  if (!closed || word.end - begin < 2 || text_[word.end - 1] != '"') return false;
  if (word.end == current_.end) {
    add(TokenKind::String);
  } else {
    tokens.push_back({begin, TokenKind::String, 0});
    resume_at(word.end);
  }
  return true;
}

void InstructionParser::check_length(const Lexeme& opcode) {
  size_t words = 1;
  for (const Token& token : std::span(tokens).subspan(instruction_.first_token)) {
    size_t bytes = 0;
    if (token.kind == TokenKind::String) {
      const uint32_t last = end_of_word(text_, token.offset, Quotes::SpanLines).end - 1;
      for (size_t at = token.offset + 1; at < last; at += text_[at] == '\\' ? 2 : 1) ++bytes;
    }
    words += 1 + bytes / 4;
  }
  if (words > max_instruction_words)
    fault(FaultKind::TooLong, opcode,
          fmt::format("this instruction has {} words; the limit is {}", words, max_instruction_words));
}

}  // namespace spvflow
