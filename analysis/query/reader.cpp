#include "analysis/query/reader.h"

#include <algorithm>

namespace spvflow {

Inst Reader::instruction_before(uint32_t offset) const {
  const ChunkedText& text = document.text();
  const Chunk& chunk = text.chunk(text.chunk_at(offset));
  const auto own = std::span(chunk.instructions).first(chunk.size());
  const auto later = std::ranges::partition_point(own, [&](const Instruction& instruction) {
    return range(Inst(&chunk, static_cast<size_t>(&instruction - own.data()))).begin <= offset;
  });
  if (later != own.begin()) return {&chunk, static_cast<size_t>(later - own.begin() - 1)};
  if (&chunk == &document.module_of(*chunk.section).first_chunk()) return {};
  const Chunk& above = text.chunk(chunk.index - 1);
  return above.size() > 0 ? Inst(&above, above.size() - 1) : Inst();
}

CursorContext Reader::cursor_at(uint32_t offset) const {
  const Inst inst = instruction_before(offset);
  const Range here{offset, offset};
  if (!inst || inst.op() == Op::PlainText || !inst.section().in_code(inst) || !range(inst).touches(here)) return {};
  const auto tokens = tokens_of(inst);
  const uint32_t in_chunk = offset - document.text().start(inst.code().index);
  const auto later =
      std::ranges::partition_point(tokens, [&](const Token& token) { return token.offset() <= in_chunk; });
  if (later != tokens.begin() && range(later[-1].span()).touches(here)) return {inst, &module_of(inst), later[-1]};
  return {inst, &module_of(inst), std::nullopt, range(opcode_span(inst)).touches(here)};
}

std::vector<const Section*> Reader::sections(Range range) const {
  const ChunkedText& text = document.text();
  std::vector<const Section*> found;
  for (size_t i = text.chunk_at(range.begin); i <= text.chunk_at(range.end); ++i)
    if (found.empty() || found.back() != text.chunk(i).section) found.push_back(text.chunk(i).section);
  return found;
}

}  // namespace spvflow
