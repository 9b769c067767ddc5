#pragma once

#include "analysis/syntax/chunk.h"
#include "analysis/syntax/id_table.h"

namespace spvflow {

inline constexpr std::string_view listing_marker = "// Module Version ";

// Reads glslang's `-H` listings into the same chunks as assembly. A listing is a compiler's own output, so nothing in
// it is a syntax fault: a line that is not understood is skipped, and so are operands that could be read two ways.
class ListingReader {
 public:
  explicit ListingReader(std::shared_ptr<const std::string> text) : storage_(std::move(text)), text_(*storage_) {}

  bool done() const { return begin_ == text_.size(); }
  bool at_module_header() const { return begin_ == 0 || text_.substr(begin_).starts_with(listing_marker); }
  std::unique_ptr<Chunk> next(IdTable& ids);

 private:
  void read_line(std::string_view line, Chunk& chunk, IdTable& ids);
  void read_operands(std::string_view rest, Chunk& chunk, IdTable& ids);
  void add(Chunk& chunk, std::string_view at, TokenKind kind, uint32_t value) const;

  std::shared_ptr<const std::string> storage_;
  std::string_view text_;
  size_t begin_ = 0;
  bool in_module_ = false;
  bool in_string_ = false;
  bool after_function_ = false;
};

}  // namespace spvflow
