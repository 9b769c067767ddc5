#include "rules/engine/places.h"

#include <algorithm>

namespace spvflow {

Inst instruction_from(const ChunkedText& text, uint32_t offset) {
  for (size_t index = text.chunk_at(offset); index < text.count(); ++index) {
    const Chunk& chunk = text.chunk(index);
    const auto ended = [&](const Instruction& instruction) {
      return text.range(Inst(&chunk, static_cast<size_t>(&instruction - chunk.instructions.data()))).end <= offset;
    };
    const auto own = std::span(chunk.instructions).first(chunk.size());
    if (const auto found = std::ranges::partition_point(own, ended); found != own.end())
      return {&chunk, static_cast<size_t>(found - own.begin())};
  }
  return {};
}

}  // namespace spvflow
