#pragma once

#include <optional>

#include "analysis/source/source_map.h"

namespace spvflow {

// A range of assembly that the file spells in one way throughout, so that any edit within it can be written back.
struct EditableRange {
  enum class Spelling : uint8_t { Verbatim, Escaped };

  Range range;
  Spelling spelling = Spelling::Verbatim;
  std::string line_start;        // written between lines: a quote's `> `, or the end of a literal and the next's start
  std::string terminator;        // would end it early, so it cannot be written
  bool follows_comment = false;  // only a comment of the host separates it from the range before
};

// The edits of the file that make these edits of the assembly. None if one would reach outside the editable ranges.
std::optional<std::vector<Edit>> map_edits_to_file(std::span<const EditableRange> editable_ranges, const SourceMap& map,
                                                   std::string_view assembly, std::span<const Edit> edits);

}  // namespace spvflow
