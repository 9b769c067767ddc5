// SPVFLOW_UPDATE=1 writes the marks and the fixes of each fixture anew, and the reference.

#include <fstream>
#include <set>

#include "rules/engine/verified_fixes.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

std::string annotated(const Fixture& fixture) {
  const Document document(fixture.module);
  Linter linter(document, settings_for(fixture.module));
  const ChunkedText& text = document.text();
  const uint32_t first_line = text.line_at(static_cast<uint32_t>(fixture.module.rfind(fixture.example)));
  std::vector<std::string> lines = split(fixture.example, '\n');
  const auto mark = [&](Range range, char underline, std::string_view words) {
    const uint32_t line = text.line_at(range.begin);
    if (line < first_line || line - first_line >= lines.size()) return;
    const Range whole = text.line_range(line);
    const uint32_t begin = std::max(range.begin, whole.begin + 1);
    const uint32_t end = std::max(begin + 1, std::min(range.end, whole.end));
    lines[line - first_line] +=
        fmt::format("\n{:{}}{} {}", ";", begin - whole.begin, std::string(end - begin, underline), words);
  };
  for (const Diagnostic& diagnostic : linter.diagnostics()) {
    mark(diagnostic.range, '^',
         fmt::format("{}[{}] {}", name_of(diagnostic.severity), diagnostic.rule().name, diagnostic.message()));
    for (const Related& note : diagnostic.related(document)) mark(note.range, '-', note.message);
  }
  std::string result = fmt::format("{}\n", fmt::join(lines, "\n"));
  for (const std::vector<Fix>& fixes : verified_fixes(linter, linter.diagnostics()))
    for (const Fix& fix : fixes)
      result += fmt::format("; === {} fix: {}\n{}",
                            std::array{"safe", "unsafe", "manual"}.at(static_cast<size_t>(fix.safety)), fix.title,
                            short_diff(fixture.module, edited(fixture.module, edits_of(fix))));
  return result + fixture.near_miss;
}

}  // namespace

TEST_CASE("fixtures have the findings and fixes that they show") {
  for (const Fixture& fixture : fixtures()) {
    CAPTURE(fixture.path);
    if (knob("SPVFLOW_UPDATE", 0) != 0) std::ofstream(fixture.path) << annotated(fixture);
    CHECK(annotated(fixture) == read_file(fixture.path));
  }
}

TEST_CASE("each near miss stays quiet") {
  for (const Fixture& fixture : fixtures()) {
    if (fixture.near_miss.empty()) continue;
    CAPTURE(fixture.path);
    CHECK(rules_in(fixture.near_miss_module()) == "");
    CHECK(std::ranges::count(split(rules_in(fixture.near_miss_module(), Severity::Hint), ' '), fixture.rule()) == 0);
  }
}

TEST_CASE("every rule has a fixture, with a near miss") {
  // What cannot be written as a small text has a test of its own, in bounds.cpp, files.cpp, hosts.cpp or validator.cpp.
  const std::set<std::string_view> generated = {
      "not-text",         "damaged-binary", "module-cut-short",   "instruction-too-long",
      "nesting-too-deep", "spirv-val",      "bad-shader-command", "left-unchecked"};
  for (const Rule* rule : all_rules()) {
    CAPTURE(rule->name);
    // These need a device or several modules, and have their cases in tests/pipelines.
    if (is_one_of(rule->name, "unsupported-by-device", "stage-mismatch", "unread-output")) continue;
    CHECK(rule->example.empty() == generated.contains(rule->name));
    if (rule->example.empty()) continue;
    const std::string fixture = read_file(fmt::format(SPVFLOW_SOURCE "/tests/fixtures/{}.spvasm", rule->name));
    CHECK(fixture == Containing{fmt::format("[{}]", rule->name)});
    CHECK(fixture == Containing{"; === near miss"});
  }
}

TEST_CASE("each example in the reference shows its rule, and no other error") {
  for (const Rule* rule : all_rules()) {
    if (rule->example.empty()) continue;
    CAPTURE(rule->name);
    const std::string module = example_module(rule->example);
    CHECK(std::ranges::count(split(rules_in(module, Severity::Hint), ' '), rule->name) == 1);
    const std::string errors = rules_in(module);
    CHECK((errors.empty() || errors == rule->name));
  }
}

TEST_CASE("docs/rules.md is up to date") {
  if (knob("SPVFLOW_UPDATE", 0) != 0) std::ofstream(SPVFLOW_SOURCE "/docs/rules.md") << rule_reference();
  CHECK(read_file(SPVFLOW_SOURCE "/docs/rules.md") == rule_reference());
}

}  // namespace spvflow::testing
