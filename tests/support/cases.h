#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The files of tests/cases: for each diagnostic code, a slip of a few lines. tests/cases/README.md has the form.
namespace spvflow::testing {

struct Case {
  size_t line;                           // of its heading, from 0
  std::string code;                      // "rule/code", or a rule that has only one message
  std::string wrong;                     // a whole module
  std::string right;                     // the same without the slip
  std::string message;                   // as the file has it
  std::vector<std::string> also_breaks;  // VUIDs that forbid the slip too, beside the one in the message
};

struct CaseFile {
  std::filesystem::path path;
  std::vector<Case> cases;

  // Writes the cases' messages into the file.
  void update() const;
};

// With SPVFLOW_FILE set, only those whose names contain that.
std::vector<CaseFile> case_files(const std::string& folder = "cases");

// Those that a message, a complaint or a source file spells out whole, in order.
std::vector<std::string> vuids_in(std::string_view text);

}  // namespace spvflow::testing
