// Random slips in valid modules of every family, against spirv-val. tests/differential/run.py makes and judges them.
// SPVFLOW_CASES and SPVFLOW_SEED make a longer or another run.

#include <fstream>

#include "tests/support/cases.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// A folder for each file of cases, with the right side of each case.
void write_valid_modules(const std::filesystem::path& folder) {
  for (const CaseFile& file : case_files()) {
    const std::filesystem::path family = folder / file.path.stem();
    std::filesystem::create_directories(family);
    for (const Case& one : file.cases) std::ofstream(family / fmt::format("{}.spvasm", one.line + 1)) << one.right;
  }
}

std::string spirv_headers_of(const std::filesystem::path& build) {
  for (const std::string& line : split(read_file(build / "CMakeCache.txt"), '\n'))
    if (line.starts_with("spirv_headers_folder:")) return line.substr(line.find('=') + 1);
  throw Failure("the build does not say where SPIRV-Headers are");
}

}  // namespace

TEST_CASE("slips in modules of every family get spirv-val's verdict, as text and as binaries") {
  require_current_tools();
  const std::filesystem::path library = peer_library_path();
  if (library.empty()) skip_for_want_of("SPIRV-Tools as a shared library");
  if (find_program("python3").empty()) skip_for_want_of("python3");

  const std::filesystem::path build = std::filesystem::path(SPVFLOW_PROGRAM).parent_path();
  const std::filesystem::path kept = build / "mutations";
  std::filesystem::remove_all(kept);
  write_valid_modules(kept / "valid");
  const std::filesystem::path script = std::filesystem::path(SPVFLOW_SOURCE) / "tests/differential/run.py";
  const Finished run = run_tool(
      {"python3", "-B", script.string(), "--spvflow", SPVFLOW_PROGRAM, "--tools", library.string(), "--headers",
       spirv_headers_of(build), "--modules", (kept / "valid").string(), "--keep", kept.string(), "--count",
       std::to_string(knob("SPVFLOW_CASES", 5000)), "--seed", std::to_string(knob("SPVFLOW_SEED", 0))});
  fmt::print("{}{}", run.output, run.errors);
  CHECK(run.status == 0);
}

}  // namespace spvflow::testing
