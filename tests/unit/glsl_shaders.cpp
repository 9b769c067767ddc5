// The shaders in tests/shaders, as written and with each slip that they mark.

#include <set>

#include "rules/engine/analysis.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

void require_glslang() {
  require_current_tools();
  if (find_program("glslang").empty() || find_program("spirv-opt").empty())
    skip_for_want_of("glslang and spirv-opt on PATH");
}

// Plain, and then optimised.
std::array<std::string, 2> compiled_glsl(const std::string& name, const std::string& source) {
  const Folder folder;
  const std::string plain = (folder.path / "plain.spv").string();
  const std::string optimised = (folder.path / "optimised.spv").string();
  const Finished compiler =
      run_tool({"glslang", "-V", "--target-env", "vulkan1.2", folder.write(name, source), "-o", plain});
  REQUIRE_MESSAGE(compiler.status == 0, compiler.output);
  REQUIRE(run_tool({"spirv-opt", "-O", plain, "-o", optimised}).status == 0);
  return {read_file(plain), read_file(optimised)};
}

// Each rule with a warning; and with " (hint)" after it, each lint of shader bugs that has a hint.
std::set<std::string> lints_of(const std::string& binary) {
  const std::set<std::string_view> of_shader_bugs{"workgroup-race",      "out-of-bounds",     "uninitialized-read",
                                                  "missing-non-uniform", "divergent-barrier", "left-unchecked"};
  Analysis analysis(binary, {}, {});
  std::set<std::string> found;
  for (const Diagnostic& one : analysis.linter.diagnostics())
    if (one.severity != Severity::Hint || of_shader_bugs.contains(one.rule().name))
      found.insert(std::string(one.rule().name) + (one.severity == Severity::Hint ? " (hint)" : ""));
  return found;
}

struct MarkedSlip {
  std::string line;  // with the slip made
  std::string finding;
};

// See tests/shaders/README.md.
std::optional<MarkedSlip> slip_marked_in(const std::string& line) {
  const size_t start = line.find("  // with");
  if (start == std::string::npos) return std::nullopt;
  const size_t colon = line.rfind(": ");
  const std::string code = line.substr(0, start);
  const size_t first_word = start + std::string_view("  // ").size();
  const std::string mark = line.substr(first_word, colon - first_word);
  const std::string finding = line.substr(colon + 2);
  if (mark == "without it") return MarkedSlip{"", finding};
  const std::string what = mark.substr(mark.find(' ') + 1);
  if (mark.starts_with("without ")) return MarkedSlip{replaced(code, what, ""), finding};
  constexpr std::string_view as = " as ";
  return MarkedSlip{replaced(code, what.substr(0, what.find(as)), what.substr(what.find(as) + as.size())), finding};
}

}  // namespace

TEST_CASE("each GLSL shader is quiet as written, and each marked slip gives its finding") {
  require_glslang();
  size_t slips = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SPVFLOW_SOURCE "/tests/shaders")) {
    if (entry.path().extension() == ".md") continue;
    const std::string name = entry.path().filename().string();
    const std::string source = read_file(entry.path());
    CAPTURE(name);
    for (const std::string& binary : compiled_glsl(name, source))
      CHECK(fmt::format("{}", fmt::join(lints_of(binary), ", ")) == "");
    const std::vector<std::string> lines = split(source, '\n');
    for (size_t number = 0; number < lines.size(); ++number) {
      const std::optional<MarkedSlip> slip = slip_marked_in(lines[number]);
      if (!slip) continue;
      ++slips;
      CAPTURE(lines[number]);
      std::vector<std::string> changed = lines;
      changed[number] = slip->line;
      for (const std::string& binary : compiled_glsl(name, fmt::format("{}\n", fmt::join(changed, "\n"))))
        CHECK(lints_of(binary).contains(slip->finding));
    }
  }
  CHECK(slips > 30);
}

}  // namespace spvflow::testing
