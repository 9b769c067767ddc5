#pragma once

#include <map>

#include "analysis/model/section.h"
#include "rules/core/settings.h"

namespace spvflow {

// One rule or VUID named in a `; spvflow: allow(...)` or `allow-file(...)` comment.
struct Allow {
  const Rule* rule;  // null for a VUID
  Span name;
  Span comment;
  bool whole_file;
  bool in_shader = false;  // it stands in the source text that the module holds, and is about lines of that
};

// Adds a finding for each comment that cannot be understood.
std::vector<Allow> read_allows(std::span<Chunk* const> chunks, std::vector<Finding>& findings);

// Removes what the comments silence. Returns a finding for each that silences nothing.
std::vector<Finding> apply_allows(const Document& document, std::span<const Allow* const> allows,
                                  const Settings& settings, std::vector<Diagnostic>& diagnostics);

// A comment that silences this diagnostic.
Edit allow_edit(const ChunkedText& text, const Diagnostic& diagnostic);

}  // namespace spvflow
