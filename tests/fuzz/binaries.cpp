// The fuzz targets that cross between text and words: the assembler, the binary reader and the C interface.

#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "analysis/ir/binary.h"
#include "analysis/syntax/assembler.h"
#include "rules/engine/analysis.h"
#include "server/host/disassembly.h"
#include "server/host/words.h"
#include "server/library/spvflow.h"
#include "tests/fuzz/targets.h"
#include "tests/support/harness.h"

namespace spvflow::testing {
namespace {

// For SPIR-V 1.0, with a bound of 65,536.
const std::string fuzzed_header("\3\2#\7\0\0\1\0\0\0\0\0\0\0\1\0\0\0\0\0", 20);

bool has_finding(Severity least, std::string file, FileHint hint = {}, Settings settings = {}) {
  settings.honour_allow_comments = false;
  Analysis analysis(std::move(file), std::move(hint), std::move(settings));
  return std::ranges::any_of(analysis.linter.diagnostics(),
                             [&](const Diagnostic& one) { return one.severity >= least; });
}

// The assembler refuses some faults, such as an id that is defined twice, and a set that it does not know.
void insist_on_round_trip(const std::string& binary) {
  const std::string text = disassembled(binary, IdNames::Numbers);
  const std::vector<uint32_t> again = assemble(built_in_grammar, text, {{}, Numbering::KeepingNumbers}).words;
  if (again.empty())
    return insist(has_finding(Severity::Warning, binary), "a valid binary's disassembly is assembled", text);
  const std::vector<uint32_t> words = native_words(binary);
  insist(again[version_word] == words[version_word] &&
             std::ranges::equal(std::span(again).subspan(header_words), std::span(words).subspan(header_words)),
         "assembling a disassembly gives the same words", text);
}

using OwnedResult = std::unique_ptr<spvflow_result, decltype(&spvflow_result_destroy)>;

void read_whole_result(const OwnedResult& result, const std::string& input) {
  int errors = spvflow_result_failure(result.get()) ? 1 : 0;
  for (size_t i = 0; i < spvflow_result_diagnostic_count(result.get()); ++i) {
    const spvflow_diagnostic& one = *spvflow_result_diagnostic(result.get(), i);
    errors += one.severity == SPVFLOW_ERROR ? 1 : 0;
    insist(*one.rule != '\0' && one.place.line > 0, "a diagnostic has a rule and a place", input);
    for (const spvflow_note& note : std::span(one.notes, one.note_count))
      insist(note.message && note.place.line > 0, "a note has a message and a place", input);
  }
  insist(errors == spvflow_result_errors(result.get()), "the errors are those that are listed", input);
  constexpr std::array formats = {"text", "concise", "github", "json", "sarif"};
  const std::string_view format = formats.at(input.size() % formats.size());
  const char* text = spvflow_result_text(result.get(), format.data());
  insist(text && ((format != "json" && format != "sarif") || nlohmann::json::accept(text)), "a report is well formed",
         input);
}

}  // namespace

void exercise_binary(const std::string& bytes, Promises promises) {
  const std::string file = fuzzed_header + bytes;
  exercise_file(file, promises);
  const Document document(file);
  if (!document.why_unreadable().empty()) return;
  insist_on_round_trip(file);
  Linter linter(document, {});
  const std::string shown = document.file().whole();
  const Document in_editor(shown, FileHint{.origin = Origin{.is_binary = true}});
  Linter of_editor(in_editor, {});
  // The fault of an instruction with too few or too many words is worded for a binary, and a literal whose type is
  // defined twice may be read by either definition.
  if (read_binary(file, built_in_grammar).has_damaged_instructions ||
      (document.modules()[0]->definitions().any_contested() && !linter.modules_with_errors().empty()))
    return insist(!of_editor.modules_with_errors().empty(), "a damaged binary's disassembly has an error", shown);
  insist(rendered(linter) == rendered(of_editor), "a binary has the findings of its disassembly", shown);
}

void exercise_assembler(const std::string& bytes, Promises /*promises*/) {
  const std::string text = example_module(bytes);
  Settings settings = fuzzed_settings(text);
  if (!settings.target.environment) settings = settings_for("; With --target-env spv1.6\n");
  const std::vector<uint32_t> words = assemble(built_in_grammar, text, {settings.target.environment->highest}).words;
  if (words.size() <= header_words) return;
  const std::string binary = bytes_of_words(words);
  if (Document(binary).why_unreadable().empty()) insist_on_round_trip(binary);
  // A header in the middle starts another module, and a stated version would lower the text's.
  if (text.find("; SPIR-V") != std::string::npos || text.find("Version") != std::string::npos) return;
  insist(has_finding(Severity::Error, text, {.origin = Origin()}, settings) ==
             has_finding(Severity::Error, binary, {}, settings),
         "text and binary get one verdict", text);
}

void exercise_library(const std::string& bytes, Promises /*promises*/) {
  const auto context_with = [](const std::vector<const char*>& options) {
    return std::shared_ptr<spvflow_context>(spvflow_context_create(options.data(), options.size(), nullptr),
                                            spvflow_context_destroy);
  };
  static const std::array contexts = {context_with({"--hints"}), context_with({"--errors-only", "--raw-id"}),
                                      context_with({"--target-env", "vulkan1.2", "--fix", "--unsafe-fixes"})};
  constexpr std::array jobs = {spvflow_check, spvflow_disassemble, spvflow_structurize};
  Random random(std::hash<std::string>{}(bytes));
  const spvflow_context* context = random.pick(contexts).get();
  std::string input = random.one_in(4) ? bytes : example_module(bytes);
  const OwnedResult assembled(spvflow_assemble(context, input.data(), input.size()), spvflow_result_destroy);
  read_whole_result(assembled, input);
  size_t size = 0;
  const char* output = static_cast<const char*>(spvflow_result_output(assembled.get(), &size));
  insist(!output == (spvflow_result_errors(assembled.get()) > 0), "assembling gives a binary or an error", input);

  std::string next = output && random.one_in(2) ? std::string(output, size) : input;
  if (!next.empty() && random.one_in(2)) next[random.below(next.size())] = static_cast<char>(random.below(256));
  read_whole_result(OwnedResult(random.pick(jobs)(context, next.data(), next.size()), spvflow_result_destroy), next);
}

}  // namespace spvflow::testing
