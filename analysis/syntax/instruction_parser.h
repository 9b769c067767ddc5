#pragma once

#include <unordered_map>

#include "analysis/base/holes.h"
#include "analysis/grammar/operand_cursor.h"
#include "analysis/ir/number.h"
#include "analysis/syntax/id_table.h"
#include "analysis/syntax/lexer.h"
#include "analysis/syntax/parsed.h"

namespace spvflow {

// Parses one instruction at a time from the grammar alone. What depends on another definition (a literal's type, an
// extended instruction's set) is left pending, for encoder.h. An instruction gets at most one fault, and after it
// parsing goes on at the next instruction or line.
class InstructionParser {
 public:
  InstructionParser(const Grammar& grammar, const std::string& text, uint32_t line_start);

  // Appends the next instruction to `code`, and any fault to `faults`, with offsets into the whole text.
  void parse(IdTable& ids);
  // Appends as many instructions as parse_plain_lines takes, perhaps none.
  bool parse_plain(IdTable& ids, uint32_t limit);
  // Undoes the last `parse`, before which `consumed()` was `offset`.
  void give_back(uint32_t offset);
  const Lexeme& upcoming() const { return current_; }
  // For a template: a word that is a hole then stands for any operands or, by itself, for any instructions.
  void allow_holes() { allows_holes_ = true; }
  void skip_header() { take(); }
  uint32_t consumed() const { return consumed_; }
  // No byte at or past this offset has been looked at.
  uint32_t horizon() const { return std::max(horizon_, lexer_.offset() + 1); }
  std::vector<uint32_t>& comments() { return lexer_.comments; }

  CodeWriter code;
  std::vector<SyntaxFault> faults;

 private:
  std::string_view text_of(const Lexeme& lexeme) const { return text_.substr(lexeme.begin, lexeme.end - lexeme.begin); }
  void take();
  void resume_at(uint32_t offset);
  void add(WordKind kind, uint32_t value = 0);
  void fault(FaultKind kind, uint32_t begin, uint32_t end, std::string message, std::string replacement = {});
  void fault(FaultKind kind, const Lexeme& at, std::string message, std::string replacement = {});
  bool at_instruction() const;
  bool continues_line() const { return !current_.starts_line; }
  Id intern(const Lexeme& lexeme);

  bool at_hole() const { return allows_holes_ && current_.shape < Shape::Header && is_hole(text_of(current_)); }
  bool at_named_hole() const;
  bool parse_holed_head();
  void parse_past_hole();
  bool hole_may_supply_operands() const;

  void parse_result();
  bool parse_damaged_head();
  const Entry& opcode_named(std::string_view name) const;
  void parse_opcode();
  const Entry& guess_opcode(const Lexeme& word);
  void parse_operands(const Lexeme& opcode);
  bool parse_operand(OperandCursor& cursor);
  bool parse_name(OperandCursor& cursor);
  bool parse_string();
  enum class BareWords : uint8_t { Refused, Taken };
  bool parse_untyped(BareWords bare_words);
  void parse_raw_words();
  void parse_op_unknown();
  void reject_early_end(const Lexeme& opcode, OperandCursor cursor);
  void reject_name(const OperandSpec& spec, std::string_view part);
  void reject_operand(const OperandSpec& spec);
  void skip_rest();
  void check_length(const Lexeme& opcode);

  const Grammar& grammar_;
  const std::string& source_;
  std::string_view text_;
  Lexer lexer_;
  Lexeme current_;
  Lexeme following_;
  uint32_t consumed_ = 0;
  uint32_t horizon_ = 0;
  bool allows_holes_ = false;
  IdTable* ids_ = nullptr;
  ParsedInstruction instruction_{};
  SmallVector<ParsedToken, 32> tokens_;  // of that instruction
  std::unordered_map<std::string_view, std::string> opcode_guesses_;
};

// Of a literal whose operand decides its type.
inline NumberType number_type_of(WordKind kind) {
  return {.kind = kind == WordKind::Float ? NumberType::Kind::Float : NumberType::Kind::Unsigned};
}

}  // namespace spvflow
