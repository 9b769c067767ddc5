// The part of InstructionParser for templates. What a hole hides is marked raw, so that nothing is concluded from it.

#include <algorithm>

#include "analysis/syntax/instruction_parser.h"

namespace spvflow {

// `${name}` is the same wherever it stands, so a word made with it can be an id like any other.
bool InstructionParser::at_named_hole() const {
  const std::string_view word = text_of(current_);
  return at_hole() && word.find("${") != std::string_view::npos && word.find("...") == std::string_view::npos;
}

// True if it took a hole that may hold any instructions, labels and branches among them.
bool InstructionParser::parse_holed_head() {
  constexpr uint32_t no_opcode = 0xFFFF;
  if (!at_hole() || (following_.shape == Shape::Equals && at_named_hole())) return false;
  instruction_.op = Op::RawWords;
  add(WordKind::Raw, no_opcode);
  while (continues_line()) add(WordKind::Invalid);
  while (!at_instruction()) add(WordKind::Invalid);
  instruction_.raw = true;
  return true;
}

// Keeps the ids, for navigation and for the edges that they name.
void InstructionParser::parse_past_hole() {
  instruction_.raw = true;
  while (!at_instruction()) {
    const Id id = intern(current_);
    add(id ? WordKind::Id : WordKind::Invalid, id.value);
  }
}

bool InstructionParser::hole_may_supply_operands() const {
  return at_hole() || (allows_holes_ && std::ranges::any_of(tokens_, [&](const ParsedToken& token) {
                         return is_use(token.kind) && is_hole(ids_->name(Id(token.word)));
                       }));
}

}  // namespace spvflow
