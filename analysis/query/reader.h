#pragma once

#include <map>

#include "analysis/flow/divergence/divergence.h"
#include "analysis/flow/function.h"
#include "analysis/model/document.h"

namespace spvflow {

// What stands at an offset. A position just after a word still counts as on it.
struct Spot {
  Inst inst;
  const Module* module = nullptr;
  const Token* token = nullptr;  // none on the opcode, or between words
  bool on_opcode = false;

  Id id() const { return token ? token->id() : Id(); }

  Operand operand() const { return {inst, static_cast<uint32_t>(token - inst.operands().data())}; }
};

// Reads a document for the editor's questions, which come in runs about one function; that function is kept.
class Reader {
 public:
  explicit Reader(const Document& read) : document(read) {}

  const Document& document;

  const Module& module_of(Inst inst) const { return document.module_of(*inst.chunk().section); }
  Model model_at(Inst inst) const { return {module_of(inst), *inst.chunk().section}; }
  Range range(const Span& span) const { return document.range(span); }
  Range range(Inst first, Inst last) const { return {range(first.span()).begin, range(last.span()).end}; }
  // Lasts until the next call, or the next edit.
  const Function& function(const Section& section);
  // Up to date until the next edit.
  Divergence& divergence(const Module& module);
  // The last instruction that starts at or before `offset` in its module.
  Inst instruction_before(uint32_t offset) const;
  Spot spot(uint32_t offset) const;
  // The sections with text in `range`.
  std::vector<const Section*> sections(Range range) const;

 private:
  std::optional<Function> function_;
  uint64_t serial_ = 0;  // of its section
  uint64_t revision_ = 0;

  struct KeptDivergence {
    Divergence divergence;
    std::optional<uint64_t> revision;
  };
  std::map<const Module*, KeptDivergence> divergences_;
  uint64_t generation_ = 0;
};

}  // namespace spvflow
