#include "analysis/syntax/parts.h"

#include <algorithm>

#include "analysis/syntax/chunker.h"

namespace spvflow {
namespace {

// Each part but the first starts below what looks like a label. The text's end comes last.
std::vector<uint32_t> part_starts(std::string_view text, size_t parts) {
  std::vector<uint32_t> starts{0};
  for (size_t i = 1; i < parts; ++i) {
    const size_t line_end =
        text.find('\n', text.find("OpLabel", std::max<size_t>(starts.back(), text.size() * i / parts)));
    if (line_end < text.size() - 1) starts.push_back(static_cast<uint32_t>(line_end + 1));
  }
  starts.push_back(static_cast<uint32_t>(text.size()));
  return starts;
}

std::optional<Parsed> parse_part(Chunker chunker, uint32_t end) {
  Parsed part;
  const bool is_first = chunker.offset() == 0;
  chunker.prefer_cuts({end});
  while (chunker.offset() < end) {
    if (chunker.at_module_header() && !(is_first && part.chunks.empty())) return std::nullopt;
    if (part.chunks.emplace_back(chunker.next(part.ids))->size() == 0) return std::nullopt;
  }
  return chunker.offset() == end ? std::optional(std::move(part)) : std::nullopt;
}

void append(Parsed& whole, Parsed part) {
  Table<Id, Id> renumbered(part.ids.size());
  for (const Id id : renumbered.indices()) renumbered[id] = whole.ids.intern(part.ids, id);
  for (auto& chunk : part.chunks) {
    for (size_t word = 0; word < chunk->kinds.size(); ++word)
      if (is_id(chunk->kinds[word])) chunk->own_words[word] = renumbered[Id(chunk->own_words[word])].value;
    whole.chunks.push_back(std::move(chunk));
  }
}

}  // namespace

std::optional<Parsed> parse_in_parts(const Grammar& grammar, const std::shared_ptr<const std::string>& text,
                                     uint32_t chunk_bytes, const Workers& workers) {
  const std::vector<uint32_t> starts = part_starts(*text, workers.count);
  std::vector<std::optional<Parsed>> parts(starts.size() - 1);
  if (parts.size() < 2) return std::nullopt;
  workers.run(parts.size(),
              [&](size_t i) { parts[i] = parse_part(Chunker(grammar, text, chunk_bytes, starts[i]), starts[i + 1]); });
  if (!std::ranges::all_of(parts, [](const auto& part) { return part.has_value(); })) return std::nullopt;
  for (auto& part : std::span(parts).subspan(1)) append(*parts[0], std::move(*part));
  return std::move(parts[0]);
}

}  // namespace spvflow
