#pragma once

#include <memory>

#include "server/host/configuration.h"
#include "server/report/trouble.h"

namespace spvflow {

struct Input {
  std::filesystem::path path;  // `-` for standard input
  std::string name;            // as reported
  std::shared_ptr<const Configuration> configuration;
  bool excluded = false;                           // so it is listed in a report, but neither checked nor changed
  FileHint::Found found = FileHint::Found::Named;  // by search, it is passed over unless it holds a module
  // For a file that was found in a folder, and not named too: the real paths of all the folders given.
  std::shared_ptr<const std::vector<std::filesystem::path>> folders_given;
  std::filesystem::path place;  // absolute, as the configuration sees it; empty for standard input with no name

  Settings settings(const Overrides& overrides) const { return configuration->settings(overrides, place); }
  FileHint hint() const {
    return {.name = name, .found = found, .own_grammar = configuration->grammars.grammar(), .is_final = true};
  }
};

struct Inputs {
  std::vector<Input> files;  // each once, in the order given; a folder's in the order of their names
  std::vector<Trouble> troubles;
  std::vector<std::string> empty_folders;  // folders given in which no file was found
  std::vector<std::string> notices;        // about files that were named, but are skipped
};

enum class FolderSearch : uint8_t {
  Included,  // a folder gives the files that the configuration includes
  All,       // and any other that may hold SPIR-V, unless git ignores it
};

Inputs gather_inputs(const std::vector<std::string>& paths, const std::string& stdin_name,
                     const GrammarFiles& more_grammars = {}, FolderSearch search = FolderSearch::Included);

}  // namespace spvflow
