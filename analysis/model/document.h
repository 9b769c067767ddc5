#pragma once

#include "analysis/model/module.h"
#include "analysis/syntax/parts.h"

namespace spvflow {

enum class Format : uint8_t { Assembly, Listing, SpirvBinary, Utf16, OtherBinary };

// A file's text and the modules in it. Handles into it (Inst, Span, Section) last until the next edit.
class Document {
 public:
  static constexpr uint32_t usual_chunk_bytes = 8192;

  // No result depends on `chunk_bytes` or `workers`; tests make chunks tiny to put a boundary everywhere.
  explicit Document(std::string text, uint32_t chunk_bytes = usual_chunk_bytes, Workers workers = {});

  // The range lies within the text, and the result within max_document_size.
  void replace(Range range, std::string_view replacement);

  const Workers& workers() const { return workers_; }
  Format format() const { return format_; }
  const ChunkedText& text() const { return text_; }
  Range range(const Span& span) const { return text_.range(span); }
  const std::vector<std::unique_ptr<Module>>& modules() const { return modules_; }
  const Section& section_at(uint32_t offset) const { return *text_.chunk(text_.chunk_at(offset)).section; }

  // Rises with every edit.
  uint64_t revision() const { return revision_; }
  // Rises whenever the document is parsed afresh, which replaces its modules.
  uint64_t generation() const { return generation_; }
  uint64_t chunks_lexed() const { return chunks_lexed_; }

 private:
  void load(std::string text);
  template <class Reader>
  void read_modules(Reader reader);
  void add_module(Parsed parsed);
  bool reparse_around(Range range, std::string_view replacement);

  uint32_t chunk_bytes_;
  Workers workers_;
  Format format_ = Format::Assembly;
  uint32_t format_horizon_ = 0;  // the format was decided on the text before this offset
  uint32_t longest_lookahead_ = 0;
  ChunkedText text_;
  std::vector<std::unique_ptr<Module>> modules_;
  uint64_t revision_ = 0;
  uint64_t generation_ = 0;
  uint64_t chunks_lexed_ = 0;
};

}  // namespace spvflow
