#include "server/host/validator.h"

#include <fmt/format.h>

#include "server/host/validator_words.h"
#include "server/platform/paths.h"
#include "server/platform/process.h"

namespace spvflow {
namespace {

std::vector<Validation::Attempt> attempts_for(const Target& target) {
  if (!target.version) return {{"spv1.6", "spv1.6"}, {"spv1.5", "spv1.5"}, {"spv1.3", "spv1.3"}, {"spv1.0", "spv1.0"}};
  const std::string version = fmt::format("spv1.{}", *target.version);
  return {{version, target.environment ? std::string(target.environment->name) : version}};
}

// Such a complaint may only show that the module was written for another version.
bool is_about_version(std::string_view complaint) {
  return std::ranges::any_of(std::array{"SPIR-V version", "SPIR-V 1.", "is not listed as an interface"},
                             [&](const char* words) { return complaint.find(words) != std::string_view::npos; });
}

// Empty unless it has the tools. A relative one would let the folder being checked supply them.
std::filesystem::path sdk_folder() {
  const char* variable = std::getenv("VULKAN_SDK");  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  const std::filesystem::path folder = platform::path_named(variable ? variable : "") / "bin";
  return folder.is_absolute() && !platform::find_program("spirv-val", folder).empty() ? folder : "";
}

}  // namespace

Tools find_tools(const std::string& where) {
  std::filesystem::path folder = platform::path_named(where);
  std::string validator = "spirv-val";
  if (!where.empty() && !std::filesystem::is_directory(folder)) {
    validator = folder.filename().string();
    folder = folder.has_parent_path() ? folder.parent_path() : platform::find_program(validator).parent_path();
  }
  if (where.empty() && platform::find_program(validator).empty()) folder = sdk_folder();
  Tools tools{platform::find_program("spirv-as", folder), platform::find_program(validator, folder)};
  if (tools.assembler.empty() || tools.validator.empty())
    throw Failure(fmt::format(
        "{} was not found {}, so only spvflow's own rules were checked; install SPIRV-Tools or give its folder",
        tools.validator.empty() ? validator : "spirv-as", folder.empty() ? "on PATH" : "in " + folder.string()));
  return tools;
}

bool has_tools(const std::string& where) try {
  find_tools(where);
  return true;
} catch (const std::exception&) {
  return false;
}

std::vector<Validation> prepare_validations(Linter& linter) {
  const Document& document = linter.document();
  std::vector<Validation> validations;

  // An error that has been silenced would only come back in spirv-val's words.
  const std::unordered_set<const Module*> broken = linter.modules_with_errors();
  for (size_t i = 0; i < document.modules().size(); ++i) {
    const Module& module = *document.modules()[i];
    if (!module.facts().has_code || module.facts().fidelity != Fidelity::Exact || broken.contains(&module)) continue;
    const Target target(linter.settings().target, module.facts());
    Validation& validation = validations.emplace_back(
        Validation{i, "", std::string(document.binary()), attempts_for(target), target.options});
    if (validation.binary.empty()) validation.text = numbered_text(module);
  }
  return validations;
}

void run_validation(Validation& validation, const Tools& tools, std::chrono::seconds limit,
                    const std::stop_token& stop) {
  const platform::ProgramLimits limits{limit, max_document_size};
  for (const auto& [assembled_for, validated_for] : validation.attempts) {
    platform::Finished last{.status = 0, .output = validation.binary};
    if (validation.binary.empty())
      last = platform::run_program(
          {tools.assembler.string(), "--preserve-numeric-ids", "--target-env", assembled_for, "-o", "-", "-"},
          validation.text, limits, stop);
    const bool assembles = last.status == 0;
    if (assembles) {
      std::vector<std::string> command{tools.validator.string(), "--target-env", validated_for, "-"};
      std::ranges::copy(validation.options.arguments(), std::inserter(command, command.begin() + 1));
      last = platform::run_program(command, last.output, limits, stop);
      if (last.status == 0) return validation.complaint.clear();
    }
    std::string complaint = last.errors + last.output;
    std::erase(complaint, '\r');
    if (complaint.empty())
      throw Failure(fmt::format("{} ended with status {} and no message",
                                (assembles ? tools.validator : tools.assembler).string(), last.status));
    if (validation.complaint.empty() ||
        (assembles && is_about_version(validation.complaint) && !is_about_version(complaint))) {
      validation.complaint = std::move(complaint);
      validation.assembles = assembles;
    }
  }
}

std::vector<OutsideFinding> validation_findings(const Document& document, std::span<const Validation> validations) {
  std::vector<OutsideFinding> findings;
  for (const Validation& validation : validations) {
    if (validation.complaint.empty()) continue;
    const Module& module = *document.modules()[validation.module];
    auto [inst, message] =
        (validation.assembles ? read_validator_complaint : read_assembler_complaint)(module, validation.complaint);
    if (inst) findings.emplace_back(document, validation.module, inst, std::move(message));
  }
  return findings;
}

}  // namespace spvflow
