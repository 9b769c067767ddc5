#pragma once

#include "rules/engine/fixing.h"

namespace spvflow {

// A file as fixes and the structurizer take it. For a binary that is its disassembly, with ids as their numbers.
class EditableFile {
 public:
  // `bytes` must outlive it. A binary that cannot be read stays read-only.
  EditableFile(std::string_view bytes, FileHint hint);

  const Document& document() const { return *document_; }
  // The new file. A binary keeps its ids, its byte order and its header, but for a bound that new ids raise. Throws a
  // Failure if it would change in any other way than `fixed` says.
  std::string contents_after(Fixed fixed) const;

 private:
  std::vector<uint32_t> words_of(std::string text) const;

  std::string_view bytes_;
  std::optional<Document> document_;
  bool is_disassembled_ = false;
};

}  // namespace spvflow
