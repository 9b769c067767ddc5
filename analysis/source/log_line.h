#pragma once

#include <optional>

#include "analysis/source/excerpt.h"

namespace spvflow {

// How a log writes characters such as `"` and `<`.
enum class Markup : uint8_t { None, Xml };

// XML, if an instruction's string opens with an entity.
Markup markup_of(std::string_view file);

// A line of a log as a terminal or a browser shows it: without its colour codes, with its entities read, and with
// plain spaces for no-break ones.
class LogLine {
 public:
  LogLine(std::string_view raw, Markup markup);

  std::string_view text() const { return text_; }
  // Where the line goes on after a prefix like this one, in which numbers and runs of blanks may differ.
  std::optional<size_t> after_prefix(std::string_view prefix) const;
  // Where an instruction starts, whatever stands before it.
  std::optional<size_t> find_instruction() const;
  // Where a module starts directly after the quote that opens a string of several lines.
  std::optional<size_t> find_quoted_start() const;
  // With the line's ending.
  void copy_from(size_t offset, Excerpt& excerpt) const;

 private:
  struct Run {
    std::string_view shown;
    std::string_view source;
  };

  void add(std::string_view shown, std::string_view source);
  void add_text(std::string_view source, Markup markup);

  std::string text_;
  std::vector<Run> runs_;
};

}  // namespace spvflow
