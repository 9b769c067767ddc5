// How often an error lands on the slip that caused it. The costs in analysis/blame are tuned against these shares.

#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

enum class Slip : uint8_t { MergeLost, MergeWrong, BranchWrong };

// Returns the line at which the error belongs, or none if the module has no place for this slip.
std::optional<size_t> make_slip(Random& random, Slip slip, std::vector<std::string>& lines) {
  std::vector<size_t> places;
  std::vector<std::string> labels;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].find("OpFunction ") != std::string::npos) {
      places.clear();
      labels.clear();
    }
    if (lines[i].ends_with("= OpLabel")) labels.emplace_back(split(std::string(trimmed(lines[i])), ' ')[0]);
    if (lines[i].find(slip == Slip::BranchWrong ? "OpBranch " : "Merge ") != std::string::npos) places.push_back(i);
  }
  if (places.empty()) return std::nullopt;
  const size_t at = random.pick(places);
  if (slip == Slip::MergeLost) {
    lines.erase(lines.begin() + static_cast<ptrdiff_t>(at));
  } else {
    std::vector<std::string> words = split(trimmed(lines[at]), ' ');
    words[words[0] == "OpLoopMerge" ? 1 + random.below(2) : 1] = random.pick(labels);
    lines[at] = fmt::format("{}", fmt::join(words, " "));
  }
  return at;
}

size_t percent_blamed_on(Slip slip) {
  size_t invalid = 0;
  size_t blamed = 0;
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", 400); ++seed) {
    Random random(seed);
    std::vector<std::string> lines = split(random_module(random), '\n');
    const std::optional<size_t> line = make_slip(random, slip, lines);
    const Document document(fmt::format("{}\n", fmt::join(lines, "\n")));
    Linter linter(document, {});
    std::vector<size_t> error_lines;
    for (const Diagnostic& diagnostic : linter.diagnostics())
      if (diagnostic.severity == Severity::Error)
        error_lines.push_back(document.text().line_at(diagnostic.range.begin));
    invalid += error_lines.empty() ? 0 : 1;
    blamed += line && error_lines == std::vector{*line} ? 1 : 0;
  }
  REQUIRE(invalid > 100);
  return 100 * blamed / invalid;
}

}  // namespace

TEST_CASE("one slip gives one error, on the slipped line") {
  CHECK(percent_blamed_on(Slip::MergeLost) >= 98);
  CHECK(percent_blamed_on(Slip::MergeWrong) >= 98);
  CHECK(percent_blamed_on(Slip::BranchWrong) >= 84);
}

}  // namespace spvflow::testing
