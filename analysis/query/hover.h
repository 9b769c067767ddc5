#pragma once

#include "analysis/query/reader.h"

namespace spvflow {

// Plain text throughout. Ids in `lines` are those of `module`, and a client may make links of them.
struct Hover {
  Range range;
  const Module* module;
  std::string code;
  std::vector<std::string> lines;
};

std::optional<Hover> hover_at(Reader& reader, uint32_t offset);

}  // namespace spvflow
