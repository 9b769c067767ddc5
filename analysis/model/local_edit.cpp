#include "analysis/model/local_edit.h"

namespace spvflow {
namespace {

// A shorter function is checked whole in less time than it takes to follow a local edit.
constexpr size_t fewest_chunks = 4;
// Tables by stamp grow with each local edit, until the section is made anew.
constexpr size_t most_spent_stamps = 4096;

void append_instructions(const Chunk& chunk, std::vector<Inst>& list) {
  std::ranges::copy(instructions_of(chunk), std::back_inserter(list));
}

bool read_alike(Inst a, Inst b) {
  return a.op() == b.op() && a.damaged() == b.damaged() && a.raw() == b.raw() && Span(a).text() == Span(b).text();
}

bool reshapes(Inst inst) {
  return inst.op() == Op::Label || inst.op() == Op::Function || inst.op() == Op::FunctionEnd ||
         inst.op() == Op::RawWords || inst.is(trait::type | trait::constant);
}

}  // namespace

std::optional<LocalEdit> as_local_edit(const ChunkedText& text, ChunkRange replaced, const ChunkedText::Chunks& added) {
  const Section& section = *text.chunk(replaced.first).section;
  if (section.chunks.size() < fewest_chunks || section.stamps_issued > section.chunks.size() + most_spent_stamps)
    return std::nullopt;
  std::vector<Inst> before;
  std::vector<Inst> after;
  for (size_t i = replaced.first; i < replaced.last; ++i) append_instructions(text.chunk(i), before);
  for (const auto& chunk : added) append_instructions(*chunk, after);
  for (; !before.empty() && !after.empty() && read_alike(before.back(), after.back()); after.pop_back())
    before.pop_back();
  const auto same_start = static_cast<size_t>(std::ranges::mismatch(before, after, read_alike).in1 - before.begin());

  LocalEdit local_edit{&section};
  for (const std::span<const Inst> side : {std::span(before), std::span(after)})
    for (const Inst inst : side.subspan(same_start)) {
      if (reshapes(inst)) return std::nullopt;
      if (inst.result()) local_edit.results.push_back(inst.result());
      local_edit.changes_phis = local_edit.changes_phis || inst.op() == Op::Phi;
    }
  return local_edit;
}

}  // namespace spvflow
