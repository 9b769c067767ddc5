#pragma once

#include <optional>

#include "analysis/source/source_map.h"

namespace spvflow {

enum class Fidelity : uint8_t {
  Exact,        // the text is what spirv-as would be given
  Approximate,  // rebuilt from a form that drops detail: only the code in functions, and its ids, can be judged
};

// What a reader makes of a file. This is all that the layers above learn of the kind of file.
struct Source {
  std::optional<std::string> assembly;  // none where the file is assembly as it stands
  SourceMap map;
  Fidelity fidelity = Fidelity::Exact;
  std::string_view why_read_only;   // empty if it may be edited
  std::string_view why_unreadable;  // empty if it could be read
  size_t horizon = SIZE_MAX;        // no edit at or past this offset changes which reader takes the file
};

// Chooses the reader by the file's content, and runs it.
Source read_source(std::string_view file);

}  // namespace spvflow
