#pragma once

#include "analysis/model/model.h"

namespace spvflow {

// Whether instructions of one form (analysis/syntax/forms.h) are sure to mean the same, and the chunks hold only code.
inline bool forms_decide(const Section& section, const Model& model) {
  return section.is_function() && section.code.first == section.first() && !model.has_contested_ids();
}

// Visits the code in order, but may leave out labels, and what repeats the form of an earlier instruction.
template <class Visit>
void for_each_distinct(const Portion& portion, const Model& model, Visit visit) {
  if (!forms_decide(portion.section, model)) {
    for (const InstRange run : portion.runs)
      for (const Inst inst : run) visit(inst);
    return;
  }
  for (const Chunk* chunk : portion.chunks)
    for (const uint16_t index : chunk->distinct) visit(Inst(chunk, index));
}

}  // namespace spvflow
