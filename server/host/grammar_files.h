#pragma once

#include <filesystem>
#include <memory>

#include "analysis/grammar/grammar.h"
#include "analysis/grammar/grammar_file.h"

namespace spvflow {

// JSON files in SPIRV-Headers' format, and the grammar that they make over the built-in one.
class GrammarFiles {
 public:
  // Each throws a Failure that names the file.
  void add(const std::filesystem::path& path);
  void add(const GrammarFiles& more);

  // Null if there are no files.
  const std::shared_ptr<const Grammar>& grammar() const { return grammar_; }
  const std::vector<std::filesystem::path>& paths() const { return paths_; }

  bool operator==(const GrammarFiles& other) const { return paths_ == other.paths_ && hashes_ == other.hashes_; }

 private:
  void load();

  std::vector<std::filesystem::path> paths_;
  std::vector<size_t> hashes_;  // of their texts
  std::vector<GrammarFile> files_;
  std::shared_ptr<const Grammar> grammar_;
};

}  // namespace spvflow
