#include "analysis/model/section.h"

#include <atomic>
#include <numeric>

namespace spvflow {
namespace {

std::atomic<uint64_t> sections_made;

// Such as `Capability Int64`, `Op Capability Int64` or `// OpCapability Int64`, which no title looks like.
bool is_garbled_capability(Inst inst) {
  constexpr std::string_view stem = "apability";
  constexpr size_t most_before_stem = 6;
  std::string_view line = Span(inst).text();
  const size_t at = line.find(stem);
  if (at > most_before_stem) return false;
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t:=_", at + stem.size())));
  return inst.grammar().kind(kind_of<spv::Capability>).enumerants.find(line.substr(0, line.find_first_of(" \t\r;"))) !=
         nullptr;
}

// Without a header, a module starts at once or, after other text, at its first capability or like setting.
Inst start_of_code(const Section& section) {
  Inst start = section.first();
  if (!start || section.chunks.front()->starts_module || (start.op() != Op::PlainText && !start.damaged()))
    return start;
  const Inst first = start;
  while (start && !start.is(trait::setting)) ++start;
  while (start && start != first && is_garbled_capability(section.previous(start))) start = section.previous(start);
  // A faulty instruction is a fragment's first, unless a header follows: then it is a title that starts like one.
  return !start && first.damaged() && !section.chunks.back()->precedes_module ? first : start;
}

// After the last function, a log may quote instructions; where there is no function, only the last lines can be text.
Inst end_of_code(const Section& section, Inst start) {
  if (section.is_function() || section.chunks.back()->closes_function() || !(section.traits & trait::plain_text))
    return {};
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
    : serial(++sections_made), place(in_module), chunks(parts), stamps_issued(static_cast<uint32_t>(parts.size())) {
  link(0, chunks.size());
  const Inst start = place.is_first ? start_of_code(*this) : first();
  const Inst end = place.is_last ? end_of_code(*this, start) : Inst();
  text_before = {first(), start};
  code = {start, end};
  text_after = {end, {}};
}

void Section::link(size_t first, size_t last) {
  for (size_t i = first; i < last; ++i) {
    Chunk& chunk = *chunks[i];
    Chunk* const above = i > 0 ? chunks[i - 1] : nullptr;
    chunk.section = this;
    chunk.next_in_section = i + 1 < chunks.size() ? chunks[i + 1] : nullptr;
    chunk.offset_in_section = above ? above->offset_in_section + static_cast<uint32_t>(above->text.size()) : 0;
    chunk.labels_above = above ? above->labels_above + above->labels : 0;
    if (above) above->next_in_section = &chunk;
    traits |= chunk.traits;
  }
}

void Section::local_edit(size_t position, size_t count, std::span<Chunk* const> added) {
  if (stamps.empty()) {
    stamps.resize(chunks.size());
    std::iota(stamps.begin(), stamps.end(), 0);
  }
  const auto first_stamp = stamps.begin() + static_cast<ptrdiff_t>(position);
  const auto issued =
      stamps.insert(stamps.erase(first_stamp, first_stamp + static_cast<ptrdiff_t>(count)), added.size(), 0);
  std::generate_n(issued, added.size(), [&] { return stamps_issued++; });
  chunks.replace(position, count, added);

  const size_t below = position + added.size();
  link(position, below);
  if (below < chunks.size()) {
    const Chunk& last = *added.back();
    const auto shift =
        static_cast<uint32_t>(last.offset_in_section + last.text.size() - chunks[below]->offset_in_section);
    for (Chunk* chunk : std::span(chunks).subspan(below)) chunk->offset_in_section += shift;
  }
  text_before = {first(), first()};
  code = {first(), {}};
}

Inst Section::previous(Inst inst) const {
  if (inst && inst.index() > 0) return {&inst.code(), inst.index() - 1};
  const size_t position = inst ? inst.code().index - chunks.front()->index : chunks.size();
  if (position == 0 || chunks[position - 1]->size() == 0) return {};
  return {chunks[position - 1], chunks[position - 1]->size() - 1};
}

bool Section::in_code(Inst inst) const {
  return !code.empty() && !inst.comes_before(code.first) && (!code.stop || inst.comes_before(code.stop));
}

}  // namespace spvflow
