#pragma once

#include <string_view>

#include "analysis/base/edit.h"

namespace spvflow {

// Which bytes of a file each piece of a reader's assembly stands for.
class SourceMap {
 public:
  // Pieces must be added in the order of the assembly, which may not be that of the file.
  void add(Range assembly, Range file);
  // Indexes the pieces so far for `in_assembly` and `covers`. Later ones are found only by `in_file`.
  void settle();

  // Within a piece whose two sides differ in length, a range widens to the whole piece.
  Range in_file(Range assembly) const;
  uint32_t in_assembly(uint32_t file_offset) const;
  bool covers(uint32_t file_offset) const;

 private:
  struct Piece {
    Range assembly;
    Range file;
    bool is_byte_for_byte() const { return assembly.end - assembly.begin == file.end - file.begin; }
  };

  const Piece* last_piece_from(uint32_t file_offset) const;

  std::vector<Piece> pieces_;
  std::vector<uint32_t> in_file_order_;
};

// Writes assembly and its map together.
class MappedText {
 public:
  explicit MappedText(std::string_view file) : file_(file) {}

  // `source` is a part of the file.
  void write(std::string_view assembly, std::string_view source);
  // Text that stands for nothing in the file.
  void write(std::string_view assembly) { text += assembly; }

  std::string text;
  SourceMap map;

 private:
  std::string_view file_;
};

}  // namespace spvflow
