#pragma once

#include "analysis/grammar/grammar.h"

// The grammar in force, for this layer alone.
namespace spvflow::grammar {

struct ExtendedGrammar {
  std::string_view file;
  std::span<const Entry> instructions;
};

struct Tables {
  std::span<const Entry> opcodes;
  std::span<const OpcodeName> opcode_names;
  std::span<const OperandKind> kinds;
  std::span<const ExtendedGrammar> sets;
};

const Tables& tables();
// `next` only adds to the tables in force, and is never freed: other threads go on reading what they have.
void publish(const Tables& next, std::span<const Traits> of_new_opcodes);

}  // namespace spvflow::grammar
