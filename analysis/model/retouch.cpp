#include "analysis/model/retouch.h"

namespace spvflow {
namespace {

// A shorter function is checked whole in less time than it takes to follow a retouch.
constexpr size_t fewest_chunks = 4;
// Tables by stamp grow with each retouch, until the section is made anew.
constexpr size_t most_spent_stamps = 4096;

void append_instructions(const Chunk& chunk, std::vector<Inst>& list) {
  for (size_t index = 0; index < chunk.size(); ++index) list.emplace_back(&chunk, index);
}

bool read_alike(Inst a, Inst b) {
  return a.op() == b.op() && a.damaged() == b.damaged() && a.raw() == b.raw() && a.span().text() == b.span().text();
}

bool reshapes(Inst inst) {
  return inst.op() == Op::Label || inst.op() == Op::Function || inst.op() == Op::FunctionEnd ||
         inst.op() == Op::RawWords || inst.is(trait::type | trait::constant);
}

}  // namespace

std::optional<Retouch> as_retouch(const ChunkedText& text, ChunkRange replaced, const ChunkedText::Chunks& added) {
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

  Retouch retouch{&section};
  for (const std::span<const Inst> side : {std::span(before), std::span(after)})
    for (const Inst inst : side.subspan(same_start)) {
      if (reshapes(inst)) return std::nullopt;
      if (inst.result()) retouch.results.push_back(inst.result());
      retouch.changes_phis = retouch.changes_phis || inst.op() == Op::Phi;
    }
  return retouch;
}

}  // namespace spvflow
