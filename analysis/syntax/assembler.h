#pragma once

#include "analysis/base/edit.h"
#include "analysis/syntax/chunk.h"

namespace spvflow {

enum class Numbering : uint8_t {
  InOrder,         // from 1, as the ids first occur among the words
  KeepingNumbers,  // an id that is written as a number has that number
};

struct AssemblyOptions {
  std::optional<MinorVersion> version;  // else that of the `; Version:` comment, or else the newest
  Numbering numbering = Numbering::InOrder;
};

// Why a text has no binary.
struct Refusal {
  FaultKind kind;
  Range range;
  std::string message;
};

struct Assembled {
  std::vector<uint32_t> words;    // none if there is a refusal
  std::vector<Refusal> refusals;  // in text order, at most one for an instruction
};

// Gives the words that spirv-as does, with 0 as the generator, and like it judges nothing but whether there are any.
Assembled assemble(const Grammar& grammar, std::string text, const AssemblyOptions& options);

}  // namespace spvflow
