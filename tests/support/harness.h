#pragma once

#include "rules/engine/fixing.h"
#include "rules/engine/linter.h"
#include "rules/engine/reference.h"
#include "server/platform/process.h"

namespace spvflow::testing {

using platform::find_program;
using platform::Finished;

// A folder that goes, with all in it, when the test ends.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  // Returns the file's whole path.
  std::string write(const std::string& name, std::string_view contents) const;

  std::filesystem::path path;
};

Finished spvflow(std::vector<std::string> arguments, std::string_view input = "");
Finished run_tool(const std::vector<std::string>& command, std::string_view input = "");

// Ends the test program, as skipped or under CI=true as failed.
[[noreturn]] void skip_for_want_of(std::string_view needed);
// Skips unless SPIRV-Tools is of 2026 or later.
void require_current_tools();
// The shared library of the spirv-val on PATH. Empty if there is none.
std::filesystem::path peer_library_path();
// With the environment that a comment such as `; With --target-env vulkan1.2` names, and any options of
// spirv-val after that.
Settings settings_for(const std::string& module);
// What spirv-as or spirv-val says against the module; empty if both accept it.
std::string complaint_of_tools(const std::string& module);

// One line for each: "3:10-3:14 error[rule] message", and then its notes.
std::string rendered(Linter& linter);
std::string findings_in(const std::string& text, uint32_t chunk_bytes = Document::usual_chunk_bytes);
// The rules of the findings of at least this severity, separated by spaces.
std::string rules_in(const std::string& text, Severity least = Severity::Error);

inline Fixed fix_all(const std::string& text, const Settings& settings, Safety boldest) {
  return spvflow::fix_all(Document(text), settings, boldest);
}

// A number from the environment, for longer runs by hand.
size_t knob(const char* name, size_t usual);

}  // namespace spvflow::testing
