#include "server/host/validator.h"

#include <fmt/format.h>

#include <charconv>

#include "analysis/query/navigation.h"

#include "server/platform/process.h"

namespace spvflow {
namespace {

std::string numbered_text(const Module& module) {
  std::string text;
  for (const auto& section : module.sections())
    for (const Inst inst : section->code) {
      Span rest = inst.span();
      for (const Token& token : inst.tokens()) {
        if (!token.id()) continue;
        text += fmt::format("{}%{}", Span{rest.chunk, rest.begin, token.offset}.text(), token.value + 1);
        rest.begin = inst.span(token).end;
      }
      text.append(rest.text()).append("\n");
    }
  return text;
}

std::optional<size_t> take_leading_number(std::string_view& text) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return number;
}

// spirv-val writes an id as `'12[%name]'`, or as a bare number after the word "id".
std::string with_own_names(const Module& module, std::string_view message, Id& first_named) {
  std::string text;
  while (!message.empty()) {
    std::string_view rest = message;
    const bool starts_word = text.empty() || std::isalnum(static_cast<unsigned char>(text.back())) == 0;
    const std::optional<size_t> number = starts_word ? take_leading_number(rest) : std::nullopt;
    const auto follows = [&](std::string_view word) { return text.ends_with(word); };
    const bool bracketed = rest.starts_with("[%") && rest.find(']') != std::string_view::npos;
    const bool announced = follows(" id ") || follows("(id ") || follows("Id ") || follows("ID ") || follows("<id> ") ||
                           follows("<ID> ") || follows("ID <");
    if (!number || *number == 0 || *number > module.ids.size() || (!bracketed && !announced)) {
      text += message.front();
      message.remove_prefix(1);
      continue;
    }
    if (bracketed) rest.remove_prefix(rest.find(']') + 1);
    if (follows("'") && rest.starts_with('\'')) {
      text.pop_back();
      rest.remove_prefix(1);
    }
    if (!first_named) first_named = Id(*number - 1);
    text += module.ids.name(Id(*number - 1));
    message = rest;
  }
  return text;
}

Finding finding_of(const Module& module, std::string_view complaint) {
  constexpr std::string_view prefix = "error: line ";
  complaint.remove_prefix(complaint.find("error: ") == std::string_view::npos ? 0 : complaint.find("error: "));
  size_t number = 0;
  if (complaint.starts_with(prefix)) {
    complaint.remove_prefix(prefix.size());
    number = take_leading_number(complaint).value_or(0);
    complaint.remove_prefix(std::min<size_t>(2, complaint.size()));
  }
  // An indented line repeats the instruction, under spirv-val's names.
  std::string sentence(complaint.substr(
      0, std::min({complaint.find("\n  "), complaint.find("\n\n"), complaint.find_last_not_of(" \n") + 1})));
  std::ranges::replace(sentence, '\n', ' ');
  Id named;
  std::string message = with_own_names(module, sentence, named);
  Inst inst = instruction_numbered(module, number);
  if (!inst) inst = module.definition(named) ? module.definition(named).inst() : instruction_numbered(module, 1);
  return {&rule::spirv_val, inst ? inst.span() : Span{&module.first_chunk(), 0, 0}, std::move(message)};
}

// spirv-as counts the lines of the text that it was given, from which the instruction's number follows.
std::string as_validator_says(const Validation& validation, std::string_view errors) {
  constexpr std::string_view prefix = "error: ";
  if (!errors.starts_with(prefix)) return fmt::format("spirv-as failed: {}", errors);
  errors.remove_prefix(prefix.size());
  const size_t line = take_leading_number(errors).value_or(1);
  errors.remove_prefix(std::min(errors.size(), errors.find(": ", 1) + 2));
  const Document numbered(validation.text);
  const uint32_t offset = numbered.text().line_range(static_cast<uint32_t>(line - 1)).end;
  size_t number = 0;
  for (const auto& section : numbered.modules().front()->sections())
    for (const Inst inst : section->code) number += numbered.range(inst.span()).begin <= offset ? 1 : 0;
  return fmt::format("error: line {}: spirv-as: {}", number, errors);
}

}  // namespace

Tools find_tools(const std::string& where) {
  std::filesystem::path folder = where;
  std::string validator = "spirv-val";
  if (!where.empty() && !std::filesystem::is_directory(folder)) {
    validator = folder.filename().string();
    folder = folder.has_parent_path() ? folder.parent_path() : platform::find_program(validator).parent_path();
  }
  Tools tools{platform::find_program("spirv-as", folder), platform::find_program(validator, folder)};
  if (tools.assembler.empty() || tools.validator.empty())
    throw Failure(fmt::format(
        "{} was not found {}, so only spvflow's own rules were checked; install SPIRV-Tools or give its folder",
        tools.validator.empty() ? validator : "spirv-as", folder.empty() ? "on PATH" : "in " + folder.string()));
  return tools;
}

std::vector<Validation> prepare_validations(Linter& linter, const std::string& environment) {
  const Document& document = linter.document();
  std::vector<Validation> validations;
  if (!document.is_editable()) return validations;
  // An error that has been silenced would only come back in spirv-val's words.
  const std::unordered_set<const Module*> broken = linter.modules_with_errors();
  for (size_t i = 0; i < document.modules().size(); ++i) {
    const Module& module = *document.modules()[i];
    if (!module.facts().has_code || broken.contains(&module)) continue;
    std::vector<std::string> environments{"spv1.6", "spv1.5", "spv1.3", "spv1.0"};
    if (const auto version = module.facts().version) environments = {fmt::format("spv1.{}", *version)};
    if (!environment.empty()) environments = {environment};
    validations.push_back({i, numbered_text(module), std::move(environments), ""});
  }
  return validations;
}

void run_validation(Validation& validation, const Tools& tools, std::chrono::seconds limit,
                    const std::stop_token& stop) {
  const platform::ProgramLimits limits{limit, max_document_size};
  for (const std::string& environment : validation.environments) {
    const platform::Finished assembled =
        platform::run_program({tools.assembler, "--preserve-numeric-ids", "--target-env", environment, "-o", "-", "-"},
                              validation.text, limits, stop);
    std::string complaint = assembled.status == 0 ? "" : as_validator_says(validation, assembled.errors);
    if (complaint.empty()) {
      const platform::Finished checked =
          platform::run_program({tools.validator, "--target-env", environment, "-"}, assembled.output, limits, stop);
      if (checked.status == 0) return validation.complaint.clear();
      complaint = checked.errors + checked.output;
      if (complaint.empty())
        throw Failure(fmt::format("{} ended with status {} and no message", tools.validator.string(), checked.status));
    }
    if (validation.complaint.empty()) validation.complaint = std::move(complaint);
  }
}

std::vector<Finding> validation_findings(const Document& document, std::span<const Validation> validations) {
  std::vector<Finding> findings;
  for (const Validation& validation : validations)
    if (!validation.complaint.empty())
      findings.push_back(finding_of(*document.modules()[validation.module], validation.complaint));
  return findings;
}

}  // namespace spvflow
