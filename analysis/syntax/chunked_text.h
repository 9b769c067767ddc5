#pragma once

#include <unordered_map>

#include "analysis/base/edit.h"
#include "analysis/syntax/spans.h"

namespace spvflow {

// The chunks from `first` up to, but not including, `last`.
struct ChunkRange {
  size_t first;
  size_t last;
};

// A document's text, as the chunks that hold it.
class ChunkedText {
 public:
  using Chunks = std::vector<std::unique_ptr<Chunk>>;

  // Text that is only to be located in, and not parsed.
  static ChunkedText of_plain(std::string text);

  // Puts `added` in place of the chunks in [first, last), which it returns.
  Chunks splice(size_t first, size_t last, Chunks added);

  void append(Chunks added);
  // Takes in the text that chunks have been given since they were put here.
  void measure();

  size_t count() const { return chunks_.size(); }
  Chunk& chunk(size_t index) { return *chunks_[index]; }
  const Chunk& chunk(size_t index) const { return *chunks_[index]; }
  uint32_t start(size_t index) const { return starts_[index]; }
  size_t chunk_at(uint32_t offset) const;
  uint32_t size() const { return starts_.back(); }

  Range range(const Span& span) const {
    return {starts_[span.chunk->index] + span.begin, starts_[span.chunk->index] + span.end};
  }
  std::string slice(Range range) const;
  std::string whole() const { return slice({0, size()}); }
  // NUL past the end.
  char at(uint32_t offset) const;

  // Lines count from 0, and end at LF, CRLF or CR.
  uint32_t line_at(uint32_t offset) const;
  uint32_t line_start(uint32_t line) const;  // the size, past the last line
  Range line_range(uint32_t line) const;     // without its ending
  Range line_around(uint32_t offset) const { return line_range(line_at(offset)); }

 private:
  const std::vector<uint32_t>& first_lines() const;

  Chunks chunks_;
  std::vector<uint32_t> starts_{0};
  // The number of line breaks before each chunk. Empty until asked for: a clean file never needs it.
  mutable std::vector<uint32_t> first_lines_;
};

enum class Encoding : uint8_t { Utf8, Utf16, CodePoints };

struct Position {
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const Position&) const = default;
};

// The length of the UTF-8 sequence that starts `text`; 1 for a byte that starts none.
size_t character_length(std::string_view text);

// Converts between offsets and positions, quickest in rising order. An edit to the text invalidates it.
class Locator {
 public:
  Locator(const ChunkedText& text, Encoding encoding) : text_(text), encoding_(encoding) {}

  Position position(uint32_t offset);
  // A position past the end of its line or of the text means that end.
  uint32_t offset(Position position) const;

 private:
  uint32_t width(std::string_view text) const;
  uint32_t column_at_start_of(size_t chunk, uint32_t line_start);

  const ChunkedText& text_;
  Encoding encoding_;
  uint32_t last_offset_ = 0;
  Position last_;
  std::unordered_map<size_t, uint32_t> chunk_columns_;  // for lines that run through many chunks
};

}  // namespace spvflow
