// Each diagnostic code has a case or a fixture. SPVFLOW_UPDATE=1 writes the messages of the cases anew.

#include <set>

#include "analysis/syntax/assembler.h"
#include "rules/engine/analysis.h"
#include "tests/support/cases.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

struct Shown {
  std::string code;
  Severity severity;
  std::string words;  // the text that is marked, and the message
};

std::string full_name(const Rule& rule, const DiagnosticCode* code) {
  return code ? fmt::format("{}/{}", rule.name, code->name) : std::string(rule.name);
}

std::vector<Shown> shown_in(const std::string& file, const Settings& settings) {
  Analysis analysis(file, {}, settings);
  std::vector<Shown> all;
  for (const Diagnostic& one : analysis.linter.diagnostics())
    all.push_back({full_name(one.rule(), one.finding->code), one.severity,
                   fmt::format("{} at `{}`: {}", name_of(one.severity),
                               split(analysis.document.text().slice(one.range) + "\n", '\n')[0], one.message())});
  return all;
}

// The errors, and any finding with this code.
std::vector<Shown> relevant(std::vector<Shown> all, const std::string& code) {
  std::erase_if(all, [&](const Shown& one) { return one.severity != Severity::Error && one.code != code; });
  return all;
}

std::string place_of(const CaseFile& file, const Case& one) {
  return fmt::format("{}:{}: {}", file.path.string(), one.line + 1, one.code);
}

}  // namespace

TEST_CASE("each case gives its one finding, and none without the slip") {
  for (CaseFile& file : case_files()) {
    for (Case& one : file.cases) {
      INFO(place_of(file, one));
      const std::vector<Shown> wrong = relevant(shown_in(one.wrong, settings_for(one.wrong)), one.code);
      const bool is_just_that = wrong.size() == 1 && wrong[0].code == one.code;
      CHECK_MESSAGE(is_just_that, findings_in(one.wrong));
      CHECK_MESSAGE(relevant(shown_in(one.right, settings_for(one.right)), one.code).empty(), findings_in(one.right));
      if (is_just_that && knob("SPVFLOW_UPDATE", 0) != 0) one.message = wrong[0].words;
      if (is_just_that) CHECK(wrong[0].words == one.message);
    }
    if (knob("SPVFLOW_UPDATE", 0) != 0) file.update();
  }
}

TEST_CASE("a case's binary has the verdict of its text, and needs no text if it is valid") {
  for (const CaseFile& file : case_files())
    for (const Case& one : file.cases) {
      INFO(place_of(file, one));
      Settings settings = settings_for(one.wrong);
      settings.least_shown = Severity::Warning;
      const auto binary_from = [&](const std::string& text) {
        const std::vector<uint32_t> words =
            assemble(built_in_grammar, text, {settings.target.environment->highest}).words;
        return std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
      };
      if (const std::string wrong = binary_from(one.wrong); !wrong.empty())
        CHECK(relevant(shown_in(wrong, settings), "").empty() != one.message.starts_with("error"));
      Analysis right(binary_from(one.right), {}, settings);
      if (right.linter.diagnostics().empty()) CHECK(!right.document.has_text());
    }
}

TEST_CASE("every code is shown by a case or a fixture") {
  std::set<std::string> shown;
  for (const CaseFile& file : case_files())
    for (const Case& one : file.cases) shown.insert(one.code);
  for (const Fixture& fixture : fixtures())
    for (const Shown& one : shown_in(fixture.module, settings_for(fixture.module))) shown.insert(one.code);
  std::set<std::string> defined;
  for (const DiagnosticCode* code : DiagnosticCode::all()) {
    const std::string name = full_name(code->rule, code);
    CAPTURE(name);
    CHECK(defined.insert(name).second);
    CHECK(shown.contains(name));
  }
}

TEST_CASE("the tools refuse each case that is an error, and no other") {
  require_current_tools();
  for (const CaseFile& file : case_files())
    for (const Case& one : file.cases) {
      INFO(place_of(file, one));
      const std::string complaint = complaint_of_tools(one.wrong);
      CHECK_MESSAGE(complaint.empty() != one.message.starts_with("error"), complaint);
      CHECK(complaint_of_tools(one.right) == "");
    }
}

}  // namespace spvflow::testing
