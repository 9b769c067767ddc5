#pragma once

#include <filesystem>
#include <map>

#include "rules/core/finding.h"

namespace spvflow {

// The errors and warnings that a project has accepted for now. An entry holds no line and no id's number, so it lasts
// while code moves and is compiled again.
class Baseline {
 public:
  struct Entry {
    std::string rule;         // with its code, if it has one
    std::string function;     // as OpEntryPoint or OpName has it
    std::string instruction;  // with `#` for the digits in ids
    std::string source;       // the shader's line, where the module holds it

    auto operator<=>(const Entry&) const = default;
  };

  // Empty, and to be kept in this file.
  explicit Baseline(const std::filesystem::path& file);

  // Throws a Failure that names the file and the line.
  void read();
  std::string text() const;
  const std::filesystem::path& file() const { return file_; }

  // These two take the absolute path of the file that was checked, which is empty if it has none.
  // Removes the diagnostics that are recorded, each for one entry, and returns how many.
  size_t remove_known(const std::filesystem::path& checked, const Document& document,
                      std::vector<Diagnostic>& diagnostics) const;
  void record(const std::filesystem::path& checked, std::vector<Entry> entries);
  void forget_missing_files();

  // Removes the errors and warnings, and returns an entry for each.
  static std::vector<Entry> take_entries(const Document& document, std::vector<Diagnostic>& diagnostics);

 private:
  std::string name_of_file(const std::filesystem::path& checked) const;

  std::filesystem::path file_;
  std::map<std::string, std::vector<Entry>> entries_;  // by path from the folder of `file_`
};

}  // namespace spvflow
