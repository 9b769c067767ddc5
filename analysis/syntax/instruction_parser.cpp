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

InstructionParser::InstructionParser(const Grammar& grammar, const std::string& text, uint32_t line_start)
    : code(text), grammar_(grammar), source_(text), text_(text), lexer_(text) {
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

void InstructionParser::add(WordKind kind, uint32_t value) {
  tokens_.push_back({current_.begin, kind, value});
  take();
}

void InstructionParser::fault(FaultKind kind, uint32_t begin, uint32_t end, std::string message,
                              std::string replacement) {
  if (!instruction_.damaged)
    faults.push_back({kind, static_cast<uint32_t>(code.instructions().size()), begin, end, std::move(message),
                      std::move(replacement)});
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
         opcode_named(text_of(following_)).is(trait::has_result);
}

Id InstructionParser::intern(const Lexeme& lexeme) {
  if (lexeme.shape == Shape::NumericId) return ids_->intern(lexeme.number);
  if (lexeme.shape != Shape::Id) return {};
  const std::string_view spelling = text_of(lexeme).substr(1);
  return IdTable::is_valid(spelling) || at_named_hole() ? ids_->intern(spelling) : Id();
}

void InstructionParser::parse(IdTable& ids) {
  ids_ = &ids;
  instruction_ = {.opcode_offset = current_.begin};
  tokens_.clear();
  if (allows_holes_ && parse_holed_head()) return code.add(instruction_, tokens_);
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
    parse_opcode();
    if (instruction_.opcode->is(trait::known)) parse_operands(opcode);
    if (instruction_.damaged) skip_rest();
    if (consumed_ - opcode.begin > max_instruction_words) check_length(opcode);
  }
  code.add(instruction_, tokens_);
}

bool InstructionParser::parse_plain(IdTable& ids, uint32_t limit) {
  const PlainRun run = parse_plain_lines(grammar_, source_, current_.begin, limit, ids, code);
  horizon_ = std::max(horizon_, run.horizon);
  if (run.end > 0) resume_at(run.end);
  return run.end > 0;
}

void InstructionParser::give_back(uint32_t offset) {
  if (instruction_.damaged) faults.pop_back();
  code.remove_last();
  resume_at(offset);
}

void InstructionParser::parse_result() {
  if (const Id id = current_.is_id() ? intern(current_) : ids_->intern(text_of(current_))) {
    instruction_.has_result = true;
    add(WordKind::Result, id.value);
  } else {
    fault(FaultKind::MissingResult, current_,
          fmt::format("{} is not an id: after `%` come only letters, digits and `_`", in_backticks(text_of(current_))));
    take();
  }
  instruction_.opcode_offset = current_.begin;
  take();
}

const Entry& InstructionParser::opcode_named(std::string_view name) const {
  const Entry* entry = grammar_.opcodes.find(name);
  return entry ? *entry : Grammar::no_entry;
}

void InstructionParser::parse_opcode() {
  const Lexeme word = current_;
  const bool after_head = instruction_.has_result || instruction_.damaged;
  const bool absent = after_head && (word.shape != Shape::Opcode || instruction_.damaged) && word.starts_line;
  if (absent || (word.is_id() && at_instruction())) {
    fault(FaultKind::NotAnInstruction, instruction_.opcode_offset, consumed_, "an opcode must follow `=`");
    return;
  }
  instruction_.opcode_offset = word.begin;
  if (at_hole()) {
    take();
    parse_past_hole();
    return;
  }
  const std::string_view name = text_of(word);
  const Entry* opcode = &opcode_named(name);
  if (!opcode->is(trait::known) && name.substr(0, name.find('(')) == "OpUnknown") {
    instruction_.op = Op::RawWords;
    return parse_op_unknown();
  }
  take();
  if (!opcode->is(trait::known)) {
    // A guess stands in for the opcode, so that the block keeps its shape and the slip costs one error.
    opcode = &guess_opcode(word);
    const std::string& guess = opcode_guesses_[name];
    fault(FaultKind::UnknownOpcode, word,
          guess.empty() ? fmt::format("{} is not an opcode of SPIR-V {}", in_backticks(name), grammar_.revision)
                        : fmt::format("{} is not an opcode; did you mean {}?", in_backticks(name), guess),
          guess);
  } else if (opcode->is(trait::has_result) && !instruction_.has_result) {
    fault(FaultKind::MissingResult, word, fmt::format("{0} needs a result id: write `%name = {0}`", name));
  } else if (!opcode->is(trait::has_result) && instruction_.has_result) {
    fault(FaultKind::UnexpectedResult, tokens_.back().offset, word.end,
          fmt::format("{} has no result, so it cannot be given an id", name), std::string(name));
  }
  instruction_.opcode = opcode;
  if (opcode->is(trait::known)) instruction_.op = op_of(*opcode);
}

void InstructionParser::parse_operands(const Lexeme& opcode) {
  OperandCursor cursor(grammar_, instruction_.opcode->operands);
  while (const OperandSpec* spec = cursor.expected()) {
    // In `OpBranch %a`, newline, `= OpLabel`, the `=` has lost its own id.
    const bool equals_on_next_line =
        current_.is_id() && continues_line() && following_.starts_line && cursor.needs_more();
    if (at_instruction() && !equals_on_next_line) break;
    if (at_hole() && (!is_id(spec->kind) || !current_.is_id() || !at_named_hole())) return parse_past_hole();
    if (spec->kind == WordKind::ExtendedName) {
      if (!parse_untyped(BareWords::Taken)) break;
      while (!at_instruction() && parse_untyped(BareWords::Taken)) {
      }
      cursor.stop();
      break;
    }
    if (parse_operand(cursor)) continue;
    if (text_[current_.begin] == '!' && parse_untyped(BareWords::Refused)) {
      instruction_.raw = true;
      while (!at_instruction() && parse_untyped(BareWords::Refused)) {
      }
      cursor.stop();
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
          fmt::format("{} is one operand too many for {}", in_backticks(text_of(current_)), instruction_.opcode->name));
  }
}

// False, with nothing consumed, if the word does not fit.
bool InstructionParser::parse_operand(OperandCursor& cursor) {
  const WordKind kind = cursor.expected()->kind;
  if (is_id(kind)) {
    const Id id = intern(current_);
    if (!id) return false;
    add(kind, id.value);
  } else if (kind == WordKind::String) {
    if (!parse_string()) return false;
  } else if (current_.shape != Shape::Word) {
    return false;
  } else if (kind == WordKind::TypedNumber) {
    if (!looks_numeric(text_of(current_))) return false;
    add(WordKind::Pending);
  } else if (kind == WordKind::Integer || kind == WordKind::Float) {
    const ParsedNumber number = parse_number(text_of(current_), number_type_of(kind));
    if (!number.problem.empty()) return false;
    add(kind, static_cast<uint32_t>(number.bits));
  } else {
    return parse_name(cursor);
  }
  cursor.advance();
  return true;
}

bool InstructionParser::parse_name(OperandCursor& cursor) {
  const OperandSpec& spec = *cursor.expected();
  const std::string_view word = text_of(current_);
  const bool may_be_newer = cursor.needs_more() && has_vendor_tag(word);
  const Named named = number_named(grammar_, spec.kind, word);
  if (word[0] == '!' || (current_.starts_line && !may_be_newer && !named.number)) return false;
  if (named.number) {
    cursor.take(*named.number);
  } else {
    reject_name(spec, named.unknown_part.empty() ? word : named.unknown_part);
    cursor.stop();
  }
  add(named.number ? spec.kind : WordKind::Invalid, named.number.value_or(0));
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
    add(WordKind::String, word.end - begin);
  } else {
    tokens_.push_back({begin, WordKind::String, word.end - begin});
    resume_at(word.end);
  }
  return true;
}

void InstructionParser::check_length(const Lexeme& opcode) {
  size_t words = 1;
  for (const ParsedToken& token : tokens_)
    words += 1 + (token.kind == WordKind::String ? unquoted_length(text_.substr(token.offset, token.word)) / 4 : 0);
  if (words > max_instruction_words)
    fault(FaultKind::TooLong, opcode,
          fmt::format("this instruction has {} words; the limit is {}", words, max_instruction_words));
}

}  // namespace spvflow
