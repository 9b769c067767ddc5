#pragma once

#include "analysis/syntax/chunked_text.h"
#include "analysis/syntax/id_table.h"

namespace spvflow {

struct Reparsed {
  ChunkRange replaced;
  ChunkedText::Chunks chunks;
};

// Parses the edited text from the first of `rest_of_module` until a boundary lines up with an old one again. None if
// the edit starts or ends a module.
std::optional<Reparsed> reparse(const ChunkedText& text, ChunkRange rest_of_module, const Edit& edit,
                                uint32_t chunk_bytes, IdTable& ids);

}  // namespace spvflow
