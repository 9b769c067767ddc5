#pragma once

#include <span>
#include <vector>

#include "analysis/grammar/built_in/built_in.h"

namespace spvflow {

class Typing;
using TypeCheck = void (*)(Typing&);

// The type checks of all families, by opcode.
class TypeChecks {
 public:
  void add(Op op, TypeCheck check) { by_place_[place_of(op)].push_back(check); }
  std::span<const TypeCheck> of(Op op) const { return by_place_[place_of(op)]; }

 private:
  static size_t place_of(Op op) {
    const auto number = static_cast<size_t>(op);
    return number < built_in_grammar.opcode_places.size() ? built_in_grammar.opcode_places[number] : 0;
  }

  std::vector<std::vector<TypeCheck>> by_place_{built_in_grammar.opcodes.entries.size() + 1};
};

}  // namespace spvflow
