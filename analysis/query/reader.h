#pragma once

#include "analysis/flow/flow_cache.h"

namespace spvflow {

// The instruction and the token at an offset. A position just after a token still counts as on it.
struct CursorContext {
  Inst inst;
  const Module* module = nullptr;
  std::optional<Token> token;  // none on the opcode, or between words
  bool on_opcode = false;

  Id id() const { return token ? token->id() : Id(); }

  Operand operand() const { return token ? token->operand() : Operand(); }
};

// What the editor's queries need of a document: positions, control flow and divergence.
class Reader {
 public:
  explicit Reader(FlowCache& flows) : document(flows.document), flows_(flows) {}

  const Document& document;

  const Module& module_of(Inst inst) const { return document.module_of(inst.section()); }
  Model model_at(Inst inst) const { return {module_of(inst), inst.section()}; }
  Range range(const Span& span) const { return document.range(span); }
  Range range(Inst first, Inst last) const { return {range(first).begin, range(last).end}; }
  // Lasts until the next call, or the next edit.
  const Function& function(const Section& section) { return flows_.function(section); }
  // Up to date until the next edit.
  Divergence& divergence(const Module& module) { return flows_.divergence(module); }
  // The last instruction that starts at or before `offset` in its module.
  Inst instruction_before(uint32_t offset) const;
  CursorContext cursor_at(uint32_t offset) const;
  // The sections with text in `range`.
  std::vector<const Section*> sections(Range range) const;

 private:
  FlowCache& flows_;
};

}  // namespace spvflow
