#include "analysis/syntax/instruction_parser.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/spelling.h"
#include "analysis/syntax/literals.h"
#include "analysis/syntax/plain_lines.h"

namespace spvflow {
namespace {

constexpr size_t max_instruction_words = 65535;

bool looks_numeric(std::string_view word) {
  return std::string_view("0123456789+-.").find(word[0]) != std::string::npos;
}

std::string_view what_fits(const OperandSpec& spec) {
  switch (spec.category) {
    case Category::ResultType:
    case Category::Id: return "an id such as %name";
    case Category::String: return "a string in double quotes";
    case Category::Integer:
    case Category::Float:
    case Category::TypedNumber: return "a number";
    default: return "a name";
  }
}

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
  return IdTable::is_valid(spelling) ? ids_->intern(spelling) : Id();
}

void InstructionParser::parse(IdTable& ids) {
  ids_ = &ids;
  instruction_ = {.opcode_offset = current_.begin, .first_token = static_cast<uint32_t>(tokens.size())};
  if (current_.is_id() && following_.shape == Shape::Equals) {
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
    if (instruction_.op > Op::PlainText) parse_operands(opcode);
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
  if (const Id id = intern(current_)) {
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
      tokens.push_back({first.begin, TokenKind::Result, ids_->intern(name.substr(1)).value});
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
  return opcode_in_other_case && guess_opcode(first) != Op::Unrecognized;
}

Op InstructionParser::guess_opcode(const Lexeme& word) {
  const auto [guess, is_new] = opcode_guesses_.try_emplace(text_of(word));
  if (is_new) {
    Nearest nearest(text_of(word));
    for (const OpcodeName& known : grammar::opcode_names()) nearest.offer(known.name);
    const std::string prefixed = "Op" + std::string(text_of(word));
    guess->second = grammar::find_opcode(prefixed) == Op::Unrecognized ? nearest.best() : prefixed;
  }
  return grammar::find_opcode(guess->second);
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
    if (spec->category == Category::ExtendedName) {
      if (!parse_untyped(true)) break;
      while (!at_instruction() && parse_untyped(true)) {
      }
      return;
    }
    if (parse_operand(cursor)) continue;
    if (text_[current_.begin] == '!' && parse_untyped(false)) {
      instruction_.raw = true;
      while (!at_instruction() && parse_untyped(false)) {
      }
      cursor = OperandCursor({});
      break;
    }
    if (!continues_line()) break;
    reject_operand(*spec);
    return;
  }
  if (cursor.needs_more()) {
    const OperandSpec& spec = *cursor.expected();
    const bool none_fits = spec.category == Category::Mask && cursor.take_name("None").known && !cursor.needs_more();
    const std::string_view written = text_.substr(opcode.begin, consumed_ - opcode.begin);
    fault(FaultKind::MissingOperand, opcode.begin, consumed_,
          fmt::format("{} lacks its {} operand, {}", name_of(instruction_.op), spec.name,
                      none_fits ? "such as None" : what_fits(spec)),
          none_fits && written.find('\n') == std::string_view::npos ? fmt::format("{} None", written) : "");
  } else if (continues_line() && !at_instruction() && (text_[current_.begin] != '!' || current_.shape != Shape::Word)) {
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
  if (word[0] == '!' || (current_.starts_line && !OperandCursor(cursor).take_name(word).known)) return false;
  const OperandCursor::Named named = cursor.take_name(word);
  if (!named.known) {
    const std::string_view part = named.unknown_part.empty() ? word : named.unknown_part;
    Nearest nearest(part);
    std::vector<std::string_view> names;
    for (const Entry& enumerant : spec.kind().enumerants) names.push_back(enumerant.name);
    if (spec.category == Category::SpecOpcode)
      for (const OpcodeName& known : grammar::opcode_names())
        if (grammar::is_specializable(known.op)) names.push_back(known.name.substr(2));
    for (const std::string_view name : names) nearest.offer(name);
    std::string advice = fmt::format("did you mean {}?", nearest.best());
    if (nearest.best().empty()) {
      const size_t shown = std::min<size_t>(names.size(), 4);
      advice = fmt::format("write a name such as {}", fmt::join(std::span(names).first(shown), ", "));
    }
    const auto begin = static_cast<uint32_t>(part.data() - text_.data());
    fault(FaultKind::UnknownEnumerant, begin, begin + static_cast<uint32_t>(part.size()),
          fmt::format("{} is no {}; {}", in_backticks(part),
                      spec.category == Category::SpecOpcode ? "opcode that OpSpecConstantOp takes" : spec.kind().name,
                      advice),
          nearest.best());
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
    word = end_of_word(text_, begin, true);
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

// An operand that is known by its looks alone. False, with nothing consumed, if it is none.
bool InstructionParser::parse_untyped(bool allow_words) {
  const std::string_view word = text_of(current_);
  if (const Id id = intern(current_)) {
    add(TokenKind::Id, id.value);
  } else if (word[0] == '!') {
    const ParsedNumber number = parse_number(word.substr(1), {});
    if (!number.problem.empty()) fault(FaultKind::BadLiteral, current_, "after `!`, " + number.problem);
    instruction_.raw = true;
    add(TokenKind::Immediate, static_cast<uint32_t>(number.bits));
  } else if (word[0] == '"' && (instruction_.raw || !allow_words)) {
    return parse_string();
  } else if (current_.shape == Shape::Word && looks_numeric(word)) {
    add(TokenKind::Number, static_cast<uint32_t>(parse_number(word, {}).bits));
  } else if (allow_words &&
             (continues_line() || (current_.shape == Shape::Word && following_.shape != Shape::Equals))) {
    add(TokenKind::Word);
  } else {
    return false;
  }
  return true;
}

void InstructionParser::parse_raw_words() {
  instruction_.op = Op::RawWords;
  while (!at_instruction() && parse_untyped(false)) {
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
  tokens.push_back({word.begin, TokenKind::Immediate, static_cast<uint32_t>(words.bits << 16 | opcode.bits)});
  resume_at(head_end);
  uint64_t missing = words.bits - 1;
  while (missing > 0 && !at_instruction() && parse_untyped(false)) --missing;
  if (missing > 0) {
    fault(FaultKind::MissingOperand, word.begin, consumed_,
          fmt::format("the word count asks for {}: numbers, strings or ids", counted(missing, "more operand")));
  } else if (continues_line() && !at_instruction() && text_[current_.begin] != '!') {
    fault(FaultKind::ExtraOperand, current_, "the word count leaves no room for this operand");
  }
}

void InstructionParser::reject_operand(const OperandSpec& spec) {
  const std::string_view word = text_of(current_);
  if (current_.shape == Shape::OpenQuote && spec.category == Category::String) {
    fault(FaultKind::UnclosedString, current_, "this string has no closing quote");
  } else if ((spec.category == Category::Integer || spec.category == Category::Float) && looks_numeric(word)) {
    const auto kind = spec.category == Category::Float ? NumberType::Kind::Float : NumberType::Kind::Unsigned;
    fault(FaultKind::BadLiteral, current_, parse_number(word, {.kind = kind}).problem);
  } else {
    const bool lacks_percent = spec.category <= Category::Id && IdTable::is_valid(word) && !looks_numeric(word);
    fault(FaultKind::MalformedOperand, current_,
          fmt::format("the {} operand of {} must be {}, not {}", spec.name, name_of(instruction_.op), what_fits(spec),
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
                              !has(grammar::find_opcode(text_of(current_)), trait::control_flow);
    if (at_instruction() && !stray_opcode) break;
    const Id id = intern(current_);
    add(id ? TokenKind::Id : TokenKind::Invalid, id.value);
  }
}

void InstructionParser::check_length(const Lexeme& opcode) {
  size_t words = 1;
  for (const Token& token : std::span(tokens).subspan(instruction_.first_token)) {
    size_t bytes = 0;
    if (token.kind == TokenKind::String) {
      const uint32_t last = end_of_word(text_, token.offset, true).end - 1;
      for (size_t at = token.offset + 1; at < last; at += text_[at] == '\\' ? 2 : 1) ++bytes;
    }
    words += 1 + bytes / 4;
  }
  if (words > max_instruction_words)
    fault(FaultKind::TooLong, opcode,
          fmt::format("this instruction has {} words; the limit is {}", words, max_instruction_words));
}

}  // namespace spvflow
