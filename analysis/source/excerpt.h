#pragma once

#include "analysis/source/source.h"
#include "analysis/source/text_scan.h"

namespace spvflow {

// What a reader is given. `file` has no byte order mark cut off: offsets count from its start.
struct Reading {
  std::string_view file;
  const FileHint& hint;
  Disassembler disassemble;
};

// Stands in the assembly for text that the file does not show.
inline constexpr std::string_view unknown_text = "${...}";

// The text of one module, as it is collected from a host file. Every `source` is a part of that file.
class Excerpt {
 public:
  void copy(std::string_view source) { write(source, source); }
  void write(std::string_view assembly, std::string_view source);
  // What is written from now until the next hole or `end_editable` may be edited, in this style.
  void start_editable(EditableRange style);
  void end_editable() { in_editable_ = false; }
  void forbid_edits() {
    end_editable();
    editable_ranges.clear();
  }
  void hole(std::string_view assembly, std::string_view source);

  // What is written from now on stands elsewhere in the file, and may be a part of other modules too.
  void start_part() { part_starts_.push_back(pieces_.size()); }

  // Takes back what was written since the text had this size.
  void truncate(size_t size);

  // What `printf` would make of it: `%%` is `%`, and each conversion a hole. It cannot be edited.
  Excerpt as_format() const;

  const std::string& text() const { return text_; }
  // The lines of the file that it is made of.
  std::vector<std::string_view> sources() const;
  bool at_line_start() const;
  // The place in the file just after the last text.
  std::string_view end() const { return pieces_.back().source.substr(pieces_.back().source.size()); }

  Origin origin;
  std::vector<EditableRange> editable_ranges;

 private:
  friend class HostSource;
  struct Piece {
    uint32_t size;
    std::string_view source;
  };

  std::string text_;
  std::vector<Piece> pieces_;
  std::vector<size_t> part_starts_;
  bool in_editable_ = false;
};

// Puts a Source together from the excerpts of a file.
class HostSource {
 public:
  explicit HostSource(std::string_view file) : file_(file), out_(file) { source_.origins.clear(); }

  // `found` is the scan of its text.
  void add(Excerpt excerpt, const TextScan& found);
  // Keeps a comment of the host's language, if it is a directive to spvflow.
  void add_comment(std::string_view comment);
  Source finish();

 private:
  // Where one part of a module is.
  struct Extent {
    Range file;
    Range assembly;
    Range module;
  };

  void write_part(std::span<const Excerpt::Piece> pieces, std::string_view& text);
  std::vector<Range> scopes_of(std::string_view comment) const;
  std::optional<Range> line_within(const Extent& extent, uint32_t line_start, uint32_t comment) const;

  std::string_view file_;
  MappedText out_;
  Source source_{.form = Form::Embedded};
  std::vector<std::string_view> comments_;
  std::vector<Extent> extents_;
};

}  // namespace spvflow
