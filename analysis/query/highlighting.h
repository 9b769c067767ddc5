#pragma once

#include "analysis/query/reader.h"

// What an editor draws on the text: semantic tokens and inlay hints.
namespace spvflow {

enum class Role : uint8_t { Opcode, Label, Type, Function, Parameter, Variable, Constant, Enumerant, Number };

// What an id is, by the opcode that defines it.
Role role_of(Op op);
// None for a string, a raw word, or what could not be read.
std::optional<Role> role_of_literal(Operand literal);

struct Coloured {
  Range range;
  Role role;
  bool is_definition;
};

// In text order. Strings and comments are left to the editor's own grammar.
std::vector<Coloured> colours_in(const Reader& reader, Range range);

struct Inlay {
  enum class Kind : uint8_t { Label, Edge, Divergence };

  uint32_t offset;
  Kind kind;
  std::string text;
  std::string tooltip;
  EdgeKind edge = EdgeKind::Internal;
};

std::vector<Inlay> inlays_in(Reader& reader, Range range);

}  // namespace spvflow
