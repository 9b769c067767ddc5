#pragma once

#include "analysis/model/module.h"
#include "analysis/source/source.h"
#include "analysis/syntax/parts.h"

namespace spvflow {

// A file, the assembly that its reader gave, and the modules in that. Offsets count bytes of the assembly, except where
// a name says "file". Handles into it (Inst, Span, Section) last until the next edit.
class Document {
 public:
  static constexpr uint32_t usual_chunk_bytes = 8192;

  // No result depends on `chunk_bytes` or `workers`; tests make chunks tiny to put a boundary everywhere.
  explicit Document(std::string file, uint32_t chunk_bytes = usual_chunk_bytes, Workers workers = {});
  Document(std::string file, FileHint hint, uint32_t chunk_bytes = usual_chunk_bytes, Workers workers = {});

  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  // The range lies within the file, and the result within max_document_size.
  void replace(Range in_file, std::string_view replacement);

  // Of a binary, its disassembly.
  const ChunkedText& file() const { return file_ ? *file_ : text(); }
  Range in_file(Range range) const { return file_ ? source_.map.in_file(range) : range; }
  uint32_t from_file(uint32_t offset) const { return file_ ? source_.map.in_assembly(offset) : offset; }
  // False for the text of a host around its assembly.
  bool is_assembly_at(uint32_t in_file) const { return form() != Form::Embedded || source_.map.covers(in_file); }
  // The edits of the file that make these edits of the assembly; none where they cannot be written there.
  std::optional<std::vector<Edit>> file_edits(std::vector<Edit> edits) const;
  // A fresh document of the same file, after edits of it.
  std::unique_ptr<Document> after(std::span<const Edit> in_file) const;
  // Each is empty if it does not apply.
  std::string_view why_read_only() const { return source_.why_read_only; }
  std::string_view why_unreadable() const { return source_.why_unreadable; }
  // Of a file without code: why that is an error. Empty where it may be meant.
  std::string why_module_is_missing() const;
  bool is_editable() const { return why_read_only().empty(); }

  bool may_be_formatted() const { return is_editable() && !source_.layout_matters; }
  Form form() const { return source_.form; }
  // Empty unless the file is one.
  std::string_view binary() const { return binary_; }
  bool has_code() const;
  // Of the instruction there, if the file is a binary.
  std::optional<uint32_t> word_offset(uint32_t offset) const;
  // What a comment is about, if it is the copy of one in the host's language.
  std::optional<Range> scope_of_host_comment(uint32_t offset) const;

  const Workers& workers() const { return workers_; }
  const FileHint& hint() const { return hint_; }
  // Of a binary, this writes its disassembly.
  const ChunkedText& text() const {
    if (disassembly_) disassembly_->write();
    return text_;
  }
  bool has_text() const { return !disassembly_ || disassembly_->is_written(); }
  size_t chunk_count() const { return text_.count(); }
  Range range(const Span& span) const { return text().range(span); }
  const std::vector<std::unique_ptr<Module>>& modules() const { return modules_; }
  const Module& module_of(const Section& section) const { return module_at(section.chunks.front()->index); }
  const Section& section_at(uint32_t offset) const { return *text_.chunk(text().chunk_at(offset)).section; }

  // Rises with every edit.
  uint64_t revision() const { return revision_; }
  // Rises whenever the document is parsed afresh, which replaces its modules.
  uint64_t generation() const { return generation_; }
  uint64_t chunks_lexed() const { return chunks_lexed_; }

 private:
  void load(std::string file);
  void load(std::string file, Source source);
  void load_binary(std::string file);
  void parse(std::string text, const Origin& origin);
  void add_module(Parsed parsed, const Origin& origin);
  bool keeps_reader(const Edit& edit) const;
  Module& module_at(size_t chunk) const;
  size_t first_chunk_that_read(uint32_t offset) const;
  bool reparse_around(const Edit& edit);
  bool reparse_changed_parts(const Source& source);
  bool reparse_part(const Origin& origin, std::string_view text);

  FileHint hint_;
  uint32_t chunk_bytes_;
  Workers workers_;
  Source source_;
  std::optional<ChunkedText> file_;  // none where it is the assembly
  uint32_t longest_lookahead_ = 0;
  ChunkedText text_;
  std::string binary_;
  std::unique_ptr<Disassembly> disassembly_;
  std::vector<std::unique_ptr<Module>> modules_;
  uint64_t revision_ = 0;
  uint64_t generation_ = 0;
  uint64_t chunks_lexed_ = 0;
};

}  // namespace spvflow
