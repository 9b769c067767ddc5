#pragma once

#include "analysis/query/highlighting.h"

namespace spvflow {

struct Suggestion {
  std::string text;
  Role role;
  std::string detail;
  std::span<const OperandSpec> operands;  // of an opcode
};

struct Completion {
  Range word;                           // what a suggestion replaces
  std::vector<Suggestion> suggestions;  // likeliest first
  bool is_incomplete = false;           // typing on may bring others
};

Completion complete_at(Reader& reader, uint32_t offset);

struct SignatureHelp {
  std::string label;
  std::vector<std::string> parameters;  // each a part of `label`, in order
  size_t active;
  std::vector<std::string> notes;
};

std::optional<SignatureHelp> signature_help_at(const Reader& reader, uint32_t offset);

}  // namespace spvflow
