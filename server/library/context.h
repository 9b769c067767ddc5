#pragma once

#include "server/options/check_options.h"
#include "server/options/tool_options.h"
#include "server/report/baseline.h"

namespace spvflow {

// The options that a program has given the library, and what follows from them.
struct LibraryContext {
  // Throws if the options are wrong.
  explicit LibraryContext(std::span<const char* const> words);

  CheckOptions check;
  DisassemblyOptions disassembly;
  bool preserve_numeric_ids = false;

  std::string name;  // in reports
  Settings settings;
  FileHint hint;
  std::optional<Baseline> baseline;
  std::filesystem::path place;  // of `--stdin-filename`, by which the baseline knows the module
};

}  // namespace spvflow
