#include <set>

#include "analysis/model/requirements.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const Rule missing_capability{
    "missing-capability", Severity::Error, "An opcode, enumerant or width whose capability is not declared.",
    "A module declares all that it needs of a device. One missing capability is one error, at its first use.", R"(
 %long = OpTypeInt 64 1
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpReturn
         OpFunctionEnd)"};

const Rule missing_extension{"missing-extension", Severity::Error, "A name from an extension that is not declared.",
                             "Some extensions have become part of a later version, and are needed only before it.", R"(
OpCapability Shader
OpCapability Linkage
OpCapability ShaderClockKHR
OpMemoryModel Logical GLSL450)"};

const Rule wrong_version{
    "wrong-version", Severity::Error, "A name that the module's version of SPIR-V does not have.",
    "A module that states no version, and is given no environment, is held to the version that suits it best. A binary "
    "has the version in its header, which must not be above the environment's highest.",
    R"(
; Version: 1.0
OpCapability Shader
OpCapability Linkage
OpCapability GroupNonUniform
OpMemoryModel Logical GLSL450)"};

constexpr size_t most_alternatives = 3;

bool has_extension_for(const Facts& facts, const Availability& availability) {
  return std::ranges::any_of(grammar::names_in(availability.extensions),
                             [&](std::string_view name) { return facts.extends(name); });
}

// Those whose extension is declared come first, and those of kernels last.
std::vector<const Entry*> likeliest_capabilities(const Facts& facts, std::span<const std::string_view> names) {
  std::vector<const Entry*> entries;
  for (const std::string_view name : names)
    if (const Entry* entry = grammar::find(grammar::capabilities(), name)) entries.push_back(entry);
  const bool is_kernel = facts.declares("Kernel");
  std::ranges::stable_sort(entries, {}, [&](const Entry* entry) {
    return std::pair(!has_extension_for(facts, entry->availability),
                     is_among(entry->name, "Kernel Addresses") != is_kernel);
  });
  return entries;
}

void offer_capabilities(Fixer& fixer, const Target& target, const std::vector<const Entry*>& entries) {
  for (const Entry* entry : entries | std::views::take(most_alternatives)) {
    const Availability& availability = entry->availability;
    Patch& patch = fixer.offer(fmt::format("Add OpCapability {}", entry->name), Safety::Unsafe);
    add_declaration(patch, fmt::format("OpCapability {}", entry->name));
    if (!availability.extensions.empty() && !target.may_be(versions_with(availability)) &&
        !has_extension_for(fixer.module().facts(), availability))
      add_declaration(patch, fmt::format("OpExtension \"{}\"", grammar::names_in(availability.extensions)[0]));
  }
}

class AvailabilityCheck {
 public:
  explicit AvailabilityCheck(const Context& context) : context_(context), facts_(context.facts) {}

  void check(const Requirement& requirement) {
    if (!check_capabilities(requirement)) return;
    const Availability& availability = requirement.availability;
    if (const Versions past = versions_past(availability); context_.target.may_be(past))
      report(wrong_version, requirement, past,
             fmt::format("{} was removed after SPIR-V {}", requirement.what, availability.last_version));
    const Versions lacking = every_version ^ versions_with(availability);
    if (!context_.target.may_be(lacking) || has_extension_for(facts_, availability)) return;
    if (availability.extensions.empty()) {
      report(wrong_version, requirement, lacking,
             fmt::format("{} needs SPIR-V {}", requirement.what, availability.version));
    } else if (Finding& finding = report_extensions(requirement, lacking, grammar::names_in(availability.extensions));
               facts_.has_unknown_extension) {
      finding.severity = Severity::Warning;
      finding.message += "; the module declares an extension that the grammar lacks, which may bring it or be misspelt";
    }
  }

  void check_import(Import import) {
    if (const std::string name = import.name().string(); name.starts_with("NonSemantic.") &&
                                                         !facts_.extends("SPV_KHR_non_semantic_info") &&
                                                         context_.target.may_be(before_version(newest_version)))
      report_extensions({import.name().span(), "a non-semantic set", {.version = "1.6"}},
                        before_version(newest_version), {"SPV_KHR_non_semantic_info"});
  }

  // Given the environment too, spirv-as lowers the stated version, and then the module may pass.
  void check_version_comment() const {
    const Environment* environment = context_.target.environment;
    if (facts_.is_binary || !environment || environment->api == Api::None || facts_.version <= environment->highest)
      return;
    if (const std::optional<Span> comment = version_comment(context_.section, *facts_.version))
      context_
          .report(
              wrong_version, *comment,
              "{0} takes SPIR-V 1.{1} at most, so this module is checked as that; spirv-val refuses it unless it is "
              "assembled with --target-env {0}",
              environment->name, environment->highest)
          .severity = Severity::Warning;
  }

 private:
  bool check_capabilities(const Requirement& requirement) {
    const std::string_view list = requirement.availability.capabilities;
    if (list.empty() || facts_.declares(list)) return true;
    const std::vector<std::string_view> names = grammar::names_in(list);
    if (std::ranges::any_of(names, [&](std::string_view name) { return facts_.declares(name); })) return true;
    if (!reported_.insert(list).second) return false;
    const std::vector<const Entry*> entries = likeliest_capabilities(facts_, names);
    Finding& finding = context_.report(missing_capability, requirement.span, "{} needs the capability {}",
                                       requirement.what, either_of(names));
    finding.echoes.assign(names.begin(), names.end());
    std::vector<std::string_view> implied;
    if (!entries.empty()) grammar::add_implied(entries[0]->number, implied);
    finding.causes.assign(implied.begin(), implied.end());
    finding.explains_earlier = requirement.goes_beyond_its_type;
    finding.fix([target = context_.target, entries](Fixer& fixer) { offer_capabilities(fixer, target, entries); });
    return false;
  }

  // Given the environment too, spirv-as raises the stated version, and then the module may pass.
  void limit_to(Finding& finding, Versions versions) const {
    finding.versions = versions;
    const Environment* environment = context_.target.environment;
    if (facts_.is_binary) return;
    if (!environment || finding.holds_in(environment->highest) || !finding.holds_in(context_.version.value_or(0)))
      return;
    finding.severity = Severity::Warning;
    finding.message += fmt::format("; it passes only if it is assembled for {}, and not for the version that it states",
                                   environment->name);
  }

  void report(const Rule& rule, const Requirement& requirement, Versions versions, const std::string& message) {
    if (!reported_.insert(requirement.what).second) return;
    Finding& finding = context_.report(rule, requirement.span, "{}, {}", message,
                                       context_.version ? fmt::format("and this module is 1.{}", *context_.version)
                                                        : "and no one version suits all of this module");
    limit_to(finding, versions);
    // An edited file often keeps the comment of the one that it was made from, and no tool could have written this.
    if (context_.version && !facts_.is_binary && !context_.target.environment && requirement.what.starts_with("Op") &&
        grammar::find_opcode(requirement.what) != Op::Unrecognized && finding.holds_in(0)) {
      finding.severity = Severity::Warning;
      finding.shows_stale_version = true;
      finding.message += " by its `; Version:` comment";
    }
    finding.echoes = finding.causes = {std::string(requirement.what)};
  }

  Finding& report_extensions(const Requirement& requirement, Versions versions,
                             const std::vector<std::string_view>& names) {
    Finding& finding = context_.report(
        missing_extension, requirement.span, "{} needs the extension {}{}", requirement.what, either_of(names),
        versions == every_version ? "" : fmt::format(", or SPIR-V {}", requirement.availability.version));
    limit_to(finding, versions);
    finding.echoes.assign(names.begin(), names.end());
    finding.causes = {std::string(names[0])};
    finding.fix([names](Fixer& fixer) {
      for (const std::string_view name : names | std::views::take(most_alternatives))
        adding(fmt::format("OpExtension \"{}\"", name))(fixer);
    });
    return finding;
  }

  const Context& context_;
  const Facts& facts_;
  std::set<std::string_view> reported_;
};

void check_binary_version(const Context& context) {
  const Environment* environment = context.target.environment;
  if (!context.facts.is_binary || !context.section.place.is_first || !environment ||
      context.version <= environment->highest)
    return;
  if (const std::optional<Span> stated = header_field(context.section, "Version:"))
    context.report(wrong_version, *stated, "this binary is SPIR-V 1.{}, and {} takes at most 1.{}", *context.version,
                   environment->name, environment->highest);
}

void check_availability(const Context& context) {
  if (!context.facts.is_whole()) return;
  AvailabilityCheck check(context);
  for_each_requirement(context.portion, context.model,
                       [&](const Requirement& requirement) { check.check(requirement); });
  if (!context.section.place.is_first) return;
  if (!context.facts.is_binary) check.check_version_comment();
  for (const Inst inst : context.section.code)
    if (inst.op() == Op::ExtInstImport && inst.sound()) check.check_import({inst});
}

}  // namespace

extern const Topic availability_topic{.rules = {&missing_capability, &missing_extension, &wrong_version},
                                      .check_section = check_binary_version,
                                      .check_code = check_availability};

}  // namespace spvflow
