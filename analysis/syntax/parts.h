#pragma once

#include "analysis/base/workers.h"
#include "analysis/syntax/chunk.h"
#include "analysis/syntax/id_table.h"

namespace spvflow {

struct Parsed {
  IdTable ids;
  std::vector<std::unique_ptr<Chunk>> chunks;
};

// Parses a module in one part for each worker. None where the text holds several modules, or a part turns out not to
// start between two instructions.
std::optional<Parsed> parse_in_parts(const Grammar& grammar, const std::shared_ptr<const std::string>& text,
                                     uint32_t chunk_bytes, const Workers& workers);

}  // namespace spvflow
