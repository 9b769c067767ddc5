#include "analysis/syntax/chunked_text.h"

#include <algorithm>
#include <bit>

#include "analysis/syntax/lexer.h"

namespace spvflow {
namespace {

uint32_t index_lines(const Chunk& chunk) {
  const std::string_view text = chunk.text;
  if (text.find('\r') == std::string_view::npos) {
    for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
      chunk.line_starts.push_back(static_cast<uint32_t>(at + 1));
  } else {
    for (size_t at = 0; at < text.size(); ++at)
      if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n")))
        chunk.line_starts.push_back(static_cast<uint32_t>(at + 1));
  }
  return static_cast<uint32_t>(chunk.line_starts.size());
}

// Replaces the entries (first, last] of a running total by the totals of `sizes`, and shifts those after.
void splice_totals(std::vector<uint32_t>& totals, size_t first, size_t last, std::vector<uint32_t> sizes) {
  uint32_t total = totals[first];
  for (uint32_t& size : sizes) size = total += size;
  if (const uint32_t shift = total - totals[last]; shift != 0)
    for (uint32_t& later : std::span(totals).subspan(last + 1)) later += shift;
  const auto after_first = totals.begin() + static_cast<ptrdiff_t>(first + 1);
  if (sizes.size() == last - first) {
    std::ranges::copy(sizes, after_first);
  } else {
    totals.insert(totals.erase(after_first, after_first + static_cast<ptrdiff_t>(last - first)), sizes.begin(),
                  sizes.end());
  }
}

}  // namespace

ChunkedText ChunkedText::of_plain(std::string text) {
  Chunks whole;
  Chunk& chunk = *whole.emplace_back(std::make_unique<Chunk>());
  chunk.storage = std::make_shared<const std::string>(std::move(text));
  chunk.text = *chunk.storage;
  chunk.instructions.emplace_back();
  ChunkedText plain;
  plain.append(std::move(whole));
  return plain;
}

ChunkedText::Chunks ChunkedText::splice(size_t first, size_t last, Chunks added) {
  std::vector<uint32_t> sizes;
  std::vector<uint32_t> lines;
  for (const auto& chunk : added) {
    sizes.push_back(static_cast<uint32_t>(chunk->text.size()));
    if (!first_lines_.empty()) lines.push_back(index_lines(*chunk));
  }
  splice_totals(starts_, first, last, std::move(sizes));
  if (!first_lines_.empty()) splice_totals(first_lines_, first, last, std::move(lines));

  const auto begin = chunks_.begin() + static_cast<ptrdiff_t>(first);
  const auto end = chunks_.begin() + static_cast<ptrdiff_t>(last);
  Chunks removed(std::make_move_iterator(begin), std::make_move_iterator(end));
  const bool same_count = added.size() == removed.size();
  if (same_count) {
    std::ranges::move(added, begin);
  } else {
    chunks_.insert(chunks_.erase(begin, end), std::make_move_iterator(added.begin()),
                   std::make_move_iterator(added.end()));
  }
  for (size_t i = first; i < (same_count ? last : chunks_.size()); ++i) chunks_[i]->index = static_cast<uint32_t>(i);
  return removed;
}

void ChunkedText::append(Chunks added) {
  if (!chunks_.empty()) {
    splice(count(), count(), std::move(added));
    return;
  }
  chunks_ = std::move(added);
  starts_.resize(count() + 1);
  first_lines_.clear();
  for (size_t i = 0; i < count(); ++i) chunks_[i]->index = static_cast<uint32_t>(i);
  measure();
}

void ChunkedText::measure() {
  for (size_t i = 0; i < count(); ++i) starts_[i + 1] = starts_[i] + static_cast<uint32_t>(chunks_[i]->text.size());
}

size_t ChunkedText::chunk_at(uint32_t offset) const {
  return static_cast<size_t>(std::upper_bound(starts_.begin(), starts_.end() - 1, offset) - starts_.begin() - 1);
}

std::string ChunkedText::slice(Range range) const {
  std::string text;
  text.reserve(range.end - range.begin);
  for (size_t i = chunk_at(range.begin); i < count() && starts_[i] < range.end; ++i) {
    const uint32_t from = std::max(range.begin, starts_[i]);
    text += chunks_[i]->text.substr(from - starts_[i], range.end - from);
  }
  return text;
}

char ChunkedText::at(uint32_t offset) const {
  if (offset >= size()) return '\0';
  const size_t index = chunk_at(offset);
  return chunks_[index]->text[offset - starts_[index]];
}

const std::vector<uint32_t>& ChunkedText::first_lines() const {
  if (first_lines_.empty()) {
    first_lines_.push_back(0);
    for (const auto& chunk : chunks_) first_lines_.push_back(first_lines_.back() + index_lines(*chunk));
  }
  return first_lines_;
}

uint32_t ChunkedText::line_at(uint32_t offset) const {
  const size_t index = chunk_at(offset);
  const uint32_t before = first_lines()[index];
  const auto& starts = chunks_[index]->line_starts;
  return before + static_cast<uint32_t>(std::ranges::upper_bound(starts, offset - starts_[index]) - starts.begin());
}

uint32_t ChunkedText::line_start(uint32_t line) const {
  if (line == 0) return 0;
  const auto& firsts = first_lines();
  if (line > firsts.back()) return size();
  const auto index = static_cast<size_t>(std::ranges::lower_bound(firsts, line) - firsts.begin() - 1);
  return starts_[index] + chunks_[index]->line_starts[line - firsts[index] - 1];
}

Range ChunkedText::line_range(uint32_t line) const {
  Range range{line_start(line), size()};
  if (line >= first_lines().back()) return range;
  range.end = line_start(line + 1) - 1;
  if (range.end > range.begin && at(range.end) == '\n' && at(range.end - 1) == '\r') --range.end;
  return range;
}

size_t character_length(std::string_view text) {
  const auto length = static_cast<size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (length < 2 || length > 4 || length > text.size()) return 1;
  return std::ranges::all_of(text.substr(1, length - 1), [](char c) { return (c & 0xC0) == 0x80; }) ? length : 1;
}

uint32_t Locator::width(std::string_view text) const {
  if (encoding_ == Encoding::Utf8 || std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; }))
    return static_cast<uint32_t>(text.size());
  uint32_t units = 0;
  while (!text.empty()) {
    const size_t length = character_length(text);
    units += length == 4 && encoding_ == Encoding::Utf16 ? 2 : 1;
    text.remove_prefix(length);
  }
  return units;
}

uint32_t Locator::column_at_start_of(size_t chunk, uint32_t line_start) {
  size_t known = chunk;
  while (text_.start(known) > line_start && !chunk_columns_.contains(known)) --known;
  uint32_t column = text_.start(known) > line_start ? chunk_columns_[known] : 0;
  for (; known < chunk; ++known) {
    const uint32_t from = std::max(line_start, text_.start(known)) - text_.start(known);
    chunk_columns_[known + 1] = column += width(text_.chunk(known).text.substr(from));
  }
  return column;
}

Position Locator::position(uint32_t offset) {
  const uint32_t line = text_.line_at(offset);
  const size_t chunk = text_.chunk_at(offset);
  const uint32_t chunk_start = text_.start(chunk);
  if (line != last_.line || last_offset_ > offset || last_offset_ < chunk_start) {
    const uint32_t line_start = text_.line_start(line);
    last_offset_ = std::max(line_start, chunk_start);
    last_ = {line, column_at_start_of(chunk, line_start)};
  }
  std::string_view between = text_.chunk(chunk).text.substr(last_offset_ - chunk_start, offset - last_offset_);
  // People do not see a byte order mark, but an editor that sends one counts it.
  if (last_offset_ == 0 && encoding_ == Encoding::CodePoints && between.starts_with(byte_order_mark))
    between.remove_prefix(byte_order_mark.size());
  last_.column += width(between);
  last_offset_ = offset;
  return last_;
}

uint32_t Locator::offset(Position position) const {
  const Range line = text_.line_range(position.line);
  const uint64_t at_most = std::min<uint64_t>(line.end, line.begin + 4 * uint64_t{position.column} + 4);
  const std::string text = text_.slice({line.begin, static_cast<uint32_t>(at_most)});
  size_t at = 0;
  for (uint32_t column = 0; at < text.size();) {
    const size_t length = character_length(std::string_view(text).substr(at));
    column += width(std::string_view(text).substr(at, length));
    if (column > position.column) break;
    at += length;
  }
  return line.begin + static_cast<uint32_t>(at);
}

}  // namespace spvflow
