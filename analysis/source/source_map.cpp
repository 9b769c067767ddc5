#include "analysis/source/source_map.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace spvflow {

void SourceMap::add(Range assembly, Range file) {
  assert(pieces_.empty() || pieces_.back().assembly.end <= assembly.begin);

  pieces_.push_back({assembly, file});
}

void SourceMap::settle() {
  in_file_order_.resize(pieces_.size());
  std::iota(in_file_order_.begin(), in_file_order_.end(), 0U);
  std::ranges::stable_sort(in_file_order_, {}, [&](uint32_t piece) { return pieces_[piece].file.begin; });
}

Range SourceMap::in_file(Range assembly) const {
  if (pieces_.empty()) return {};
  const auto first =
      std::ranges::partition_point(pieces_, [&](const Piece& piece) { return piece.assembly.end <= assembly.begin; });
  const auto past =
      std::ranges::partition_point(pieces_, [&](const Piece& piece) { return piece.assembly.begin < assembly.end; });
  if (first >= past) {
    const uint32_t gap = first == pieces_.end() ? pieces_.back().file.end : first->file.begin;
    return {gap, gap};
  }
  const Piece& last = past[-1];
  Range range{first->file.begin, last.file.end};
  if (first->is_byte_for_byte()) range.begin += assembly.begin - std::min(assembly.begin, first->assembly.begin);
  if (last.is_byte_for_byte()) range.end -= last.assembly.end - std::min(assembly.end, last.assembly.end);
  if (past - first > 1) range = {std::min(range.begin, first[1].file.begin), std::max(range.end, past[-2].file.end)};
  // It runs on into a piece that stands higher up in the file.
  if (range.end < range.begin) range.end = first->file.end;
  return range;
}

const SourceMap::Piece* SourceMap::last_piece_from(uint32_t file_offset) const {
  const auto later = std::ranges::partition_point(
      in_file_order_, [&](uint32_t piece) { return pieces_[piece].file.begin <= file_offset; });
  return later == in_file_order_.begin() ? nullptr : &pieces_[later[-1]];
}

uint32_t SourceMap::in_assembly(uint32_t file_offset) const {
  const Piece* piece = last_piece_from(file_offset);
  if (!piece) return 0;
  if (file_offset >= piece->file.end) return piece->assembly.end;
  return piece->assembly.begin + (piece->is_byte_for_byte() ? file_offset - piece->file.begin : 0);
}

bool SourceMap::covers(uint32_t file_offset) const {
  const Piece* piece = last_piece_from(file_offset);
  return piece && file_offset < piece->file.end;
}

void MappedText::write(std::string_view assembly, std::string_view source) {
  const auto range = [](size_t begin, size_t size) {
    return Range{static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + size)};
  };
  map.add(range(text.size(), assembly.size()), range(static_cast<size_t>(source.data() - file_.data()), source.size()));
  text += assembly;
}

}  // namespace spvflow
