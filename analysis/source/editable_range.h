#pragma once

#include <optional>

#include "analysis/source/source_map.h"

namespace spvflow {

// A run of assembly that stands in the file in one style, so that any edit within it can be written there.
struct EditableRange {
  enum class Spelling : uint8_t { Verbatim, Escaped };

  Range range;
  Spelling spelling = Spelling::Verbatim;
  std::string line_start;        // written between lines: a quote's `> `, or the end of a literal and the next's start
  std::string terminator;        // would end it early, so it cannot be written
  bool follows_comment = false;  // only a comment of the host parts it from the canvas before
};

// The edits of the file that make these edits of the assembly. None if one would reach outside the canvases.
std::optional<std::vector<Edit>> map_edits_to_file(std::span<const EditableRange> editable_ranges, const SourceMap& map,
                                                   std::string_view assembly, std::span<const Edit> edits);

}  // namespace spvflow
