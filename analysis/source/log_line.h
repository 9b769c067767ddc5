#pragma once

#include <optional>

#include "analysis/source/excerpt.h"

namespace spvflow {

// A line of a log as a terminal shows it: without its colour codes.
class LogLine {
 public:
  explicit LogLine(std::string_view raw);

  std::string_view text() const { return text_; }
  // Where the line goes on after a prefix like this one, in which numbers and runs of blanks may differ.
  std::optional<size_t> after_prefix(std::string_view prefix) const;
  // Where an instruction starts, whatever stands before it.
  std::optional<size_t> find_instruction() const;
  // With the line's ending.
  void copy_from(size_t offset, Excerpt& excerpt) const;

 private:
  std::string text_;
  std::vector<std::string_view> runs_;  // of the file, between the codes
};

}  // namespace spvflow
