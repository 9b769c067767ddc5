#include "analysis/model/section.h"

#include <atomic>

namespace spvflow {
namespace {

std::atomic<uint64_t> sections_made;

// Without a header, a module starts at once or, after other text, at its first capability or like setting.
Inst start_of_code(const Section& section) {
  Inst start = section.first();
  if (!start || section.chunks.front()->starts_module || (start.op() != Op::PlainText && !start.damaged()))
    return start;
  const Inst first = start;
  while (start && !start.is(trait::setting)) ++start;
  // A faulty instruction is a fragment's first, unless a header follows: then it is a title that starts like one.
  return !start && first.damaged() && !section.chunks.back()->precedes_module ? first : start;
}

// After the last function, a log may quote instructions; where there is no function, only the last lines can be text.
Inst end_of_code(const Section& section, Inst start) {
  if (section.is_function() || section.chunks.back()->closes_function()) return {};
  Inst text;
  for (const Inst inst : InstRange{start, {}}) {
    if (inst.op() != Op::PlainText) {
      text = {};
    } else if (!section.place.is_first) {
      return inst;
    } else if (!text) {
      text = inst;
    }
  }
  return text;
}

}  // namespace

Section::Section(std::span<Chunk* const> parts, Place in_module)
    : serial(++sections_made), place(in_module), chunks(parts.begin(), parts.end()) {
  uint32_t offset = 0;
  for (size_t i = 0; i < chunks.size(); ++i) {
    chunks[i]->section = this;
    chunks[i]->next_in_section = i + 1 < chunks.size() ? chunks[i + 1] : nullptr;
    chunks[i]->offset_in_section = offset;
    offset += static_cast<uint32_t>(chunks[i]->text.size());
    traits |= chunks[i]->traits;
  }
  const Inst start = place.is_first ? start_of_code(*this) : first();
  const Inst end = place.is_last ? end_of_code(*this, start) : Inst();
  text_before = {first(), start};
  code = {start, end};
  text_after = {end, {}};
}

Inst Section::previous(Inst inst) const {
  if (inst && inst.index() > 0) return {&inst.chunk(), inst.index() - 1};
  const size_t position = inst ? inst.chunk().index - chunks.front()->index : chunks.size();
  if (position == 0 || chunks[position - 1]->size() == 0) return {};
  return {chunks[position - 1], chunks[position - 1]->size() - 1};
}

bool Section::in_code(Inst inst) const {
  return !code.empty() && !inst.comes_before(code.first) && (!code.stop || inst.comes_before(code.stop));
}

}  // namespace spvflow
