#include <set>

#include "analysis/base/spelling.h"
#include "analysis/model/requirements.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/requirements/environments.h"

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

const DiagnosticCode capability_undeclared{missing_capability, "undeclared"};
const DiagnosticCode capability_out_of_reach{missing_capability, "not-in-environment"};
const DiagnosticCode version_lacks_name{wrong_version, "name"};
const DiagnosticCode version_reserves_opcode{wrong_version, "reserved"};

// The extensions that are written against a later version than 1.0.
std::optional<uint8_t> first_version_with(Extension extension) {
  using enum Extension;
  if (is_one_of(extension, SPV_KHR_vulkan_memory_model, SPV_QCOM_cooperative_matrix_conversion)) return 3;
  if (is_one_of(extension, SPV_EXT_mesh_shader, SPV_EXT_shader_invocation_reorder, SPV_KHR_opacity_micromap,
                SPV_KHR_workgroup_memory_explicit_layout, SPV_NV_cluster_acceleration_structure,
                SPV_NV_linear_swept_spheres, SPV_NV_shader_invocation_reorder, SPV_QCOM_image_processing,
                SPV_QCOM_image_processing2))
    return 4;
  return std::nullopt;
}

constexpr size_t most_alternatives = 3;

bool has_extension_for(const Facts& facts, const Availability& availability) {
  return facts.extensions.contains_any(availability.extensions);
}

// Those whose extension is declared come first, and those of kernels last.
std::vector<const Entry*> likeliest_capabilities(const Model& model, std::span<const spv::Capability> capabilities) {
  std::vector<const Entry*> entries;
  for (const spv::Capability capability : capabilities)
    if (const Entry* entry =
            model.grammar().kind(kind_of<spv::Capability>).enumerants.find(static_cast<uint32_t>(capability)))
      entries.push_back(entry);
  const bool is_kernel = model.facts().declares(spv::Capability::Kernel);
  std::ranges::stable_sort(entries, {}, [&](const Entry* entry) {
    const bool is_for_kernels =
        is_one_of(static_cast<spv::Capability>(entry->number), spv::Capability::Kernel, spv::Capability::Addresses);
    return std::pair(!has_extension_for(model.facts(), entry->availability), is_for_kernels != is_kernel);
  });
  return entries;
}

void offer_capabilities(Fixer& fixer, const Target& target, const std::vector<const Entry*>& entries) {
  for (const Entry* entry : entries | std::views::take(most_alternatives)) {
    const Availability& availability = entry->availability;
    Patch& patch = fixer.offer(fmt::format("Add OpCapability {}", entry->name), Safety::Unsafe);
    add_declaration(patch, fmt::format("OpCapability {}", entry->name));
    if (!availability.extensions.empty() && !target.may_be(availability.versions_with()) &&
        !has_extension_for(fixer.module().facts(), availability))
      add_declaration(patch,
                      fmt::format("OpExtension \"{}\"", fixer.module().grammar().name_of(availability.extensions[0])));
  }
}

// For each unknown extension that is close to a wanted one.
void offer_respelling(Fixer& fixer, std::span<const std::string_view> wanted) {
  if (!fixer.module().facts().has_unknown_extension) return;
  for (const Inst inst : fixer.module().sections().front()->code) {
    fixer.spend(1);
    const Operand written = Import{inst}.name();
    const std::string name = inst.op() == Op::Extension ? written.string() : "";
    if (name.empty() || inst.grammar().find_extension(name)) continue;
    Nearest nearest(name);
    for (const std::string_view one : wanted) nearest.offer(one);
    if (const std::string quoted = '"' + nearest.best() + '"'; !nearest.best().empty())
      fixer.offer("Write " + quoted, Safety::Unsafe).replace(written, quoted);
  }
}

class AvailabilityChecker : public Checker {
 public:
  explicit AvailabilityChecker(const Context& context) : context_(context), facts_(context.facts) {}

  void visit(Inst inst) {
    for_each_requirement(inst, context_.model, check_, Requirements::InDoubt);
    if (!is_one_of(inst.op(), Op::ExtInstImport, Op::Extension, Op::Capability)) return;
    if (inst.op() == Op::ExtInstImport && inst.set().non_semantic && context_.section.place.is_first) {
      static constexpr std::array extensions = {Extension::SPV_KHR_non_semantic_info};
      check({Import{inst}.name(), "a non-semantic set", {.extensions = extensions, .first_version = newest_version}});
    }
    if (inst.op() == Op::Extension) check_extension(Import{inst}.name());
    if (const Operand given = Capability{inst}.capability();
        inst.op() == Op::Capability && names(given, spv::Capability::CooperativeMatrixKHR) && facts_.shader) {
      static constexpr std::array capabilities = {spv::Capability::VulkanMemoryModel};
      check({given, "in a shader, CooperativeMatrixKHR", {.capabilities = capabilities}});
    }
  }

 private:
  void check_extension(Operand name) {
    if (const std::optional<Extension> extension = context_.model.grammar().find_extension(name.string()))
      if (const std::optional<uint8_t> first = first_version_with(*extension))
        check({name, context_.model.grammar().name_of(*extension), {.first_version = first}});
  }

  void check(const Requirement& requirement) {
    const Availability& availability = requirement.availability;
    if (!availability.capabilities.empty() && !facts_.capabilities.contains_any(availability.capabilities))
      return report_capabilities(requirement);
    if (const Versions past = availability.versions_past(); context_.target.may_be(past))
      report_version(requirement, past,
                     fmt::format("was removed after SPIR-V 1.{}", availability.last_version.value_or(0)));
    const Versions lacking = every_version ^ availability.versions_with();
    if (!context_.target.may_be(lacking) || has_extension_for(facts_, availability)) return;
    if (availability.extensions.empty()) {
      report_version(requirement, lacking, fmt::format("needs SPIR-V 1.{}", availability.first_version.value_or(0)));
    } else {
      report_extensions(requirement, lacking);
    }
  }

  void report_capabilities(const Requirement& requirement) {
    const std::span<const spv::Capability> wanted = requirement.availability.capabilities;
    if (!reported_capabilities_.emplace(wanted.begin(), wanted.end()).second) return;
    const Grammar& grammar = context_.model.grammar();
    std::vector<const Entry*> entries = likeliest_capabilities(context_.model, wanted);
    std::erase_if(entries, [&](const Entry* entry) { return !environment_offers(context_.target, facts_, *entry); });
    std::vector<std::string_view> names;
    for (const spv::Capability capability : wanted)
      if (entries.empty() || std::ranges::count(entries, static_cast<uint32_t>(capability), &Entry::number) > 0)
        names.push_back(enumerant_name(capability, grammar));
    Finding& finding = entries.empty() && context_.target.environment
                           ? context_.report(capability_out_of_reach, requirement.span(),
                                             "{} cannot be used under {}, which does not have the capability {}",
                                             requirement.what(), context_.target.environment->name, either_of(names))
                           : context_.report(capability_undeclared, requirement.span(), "{} needs the capability {}",
                                             requirement.what(), either_of(names));
    if (requirement.at.inst.op() == Op::TypeVector) finding.cite("VUID-StandaloneSpirv-None-12295");
    if (entries.empty()) finding.blames(Cause(wanted.front()));
    for (const spv::Capability capability : wanted) finding.may_follow_from(Cause(capability));
    if (!entries.empty())
      for (const spv::Capability implied : implied_by(static_cast<spv::Capability>(entries[0]->number), grammar))
        finding.blames(Cause(implied));
    finding.explains_earlier = requirement.goes_beyond_its_type;
    finding.fix([target = context_.target, entries](Fixer& fixer) { offer_capabilities(fixer, target, entries); });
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

  void report_version(const Requirement& requirement, Versions versions, const std::string& why) {
    if (!reported_names_.insert(requirement.what()).second) return;
    Finding& finding = context_.report(version_lacks_name, requirement.span(), "{} {}, {}", requirement.what(), why,
                                       context_.version ? fmt::format("and this module is 1.{}", *context_.version)
                                                        : "and no one version suits all of this module");
    limit_to(finding, versions);
    // An edited file often keeps the comment of the one that it was made from, and no tool could have written this.
    if (context_.version && !facts_.is_binary && !context_.target.environment && !requirement.at &&
        finding.holds_in(0)) {
      finding.severity = Severity::Warning;
      finding.blames(Cause::Kind::StaleVersion);
      finding.message += " by its `; Version:` comment";
    }
    finding.once_for({Cause::Kind::NameInVersion, requirement.what()});
  }

  void report_extensions(const Requirement& requirement, Versions versions) {
    const Availability& availability = requirement.availability;
    if (!reported_names_.insert(requirement.what()).second) return;
    std::vector<std::string_view> names;
    for (const Extension extension : availability.extensions)
      names.push_back(context_.model.grammar().name_of(extension));
    Finding& finding = context_.report(
        missing_extension, requirement.span(), "{} needs the extension {}{}", requirement.what(), either_of(names),
        versions == every_version ? "" : fmt::format(", or SPIR-V 1.{}", availability.first_version.value_or(0)));
    limit_to(finding, versions);
    for (const Extension extension : availability.extensions) finding.may_follow_from(Cause(extension));
    finding.blames(Cause(availability.extensions[0]));
    if (facts_.has_unknown_extension) finding.message += "; the module declares an unknown one, which may be misspelt";
    finding.fix([names](Fixer& fixer) {
      offer_respelling(fixer, names);
      for (const std::string_view name : names | std::views::take(most_alternatives))
        adding(fmt::format("OpExtension \"{}\"", name))(fixer);
    });
  }

  const Context& context_;
  const Facts& facts_;
  const std::function<void(const Requirement&)> check_ = [this](const Requirement& one) { check(one); };
  std::set<std::vector<spv::Capability>> reported_capabilities_;
  std::set<std::string_view> reported_names_;
};

void check_reserved_opcode(const Context& context, Inst inst) {
  context.report(
      version_reserves_opcode, opcode_span(inst),
      "{} is reserved, and no version has it; divide the coordinate yourself, and use the opcode without Proj",
      name_of(inst));
}

// Given the environment too, spirv-as lowers the stated version, and then the module may pass.
void check_version_comment(const Context& context) {
  const Environment* environment = context.target.environment;
  if (!context.facts.is_whole() || context.facts.is_binary || !context.section.place.is_first || !environment ||
      environment->api == Api::None || context.facts.version <= environment->highest)
    return;
  if (const std::optional<Span> comment = version_comment(context.section, *context.facts.version))
    context
        .report(wrong_version, *comment,
                "{0} takes SPIR-V 1.{1} at most, so this module is checked as that; spirv-val refuses it unless it is "
                "assembled with --target-env {0}",
                environment->name, environment->highest)
        .severity = Severity::Warning;
}

void check_binary_version(const Context& context) {
  const Environment* environment = context.target.environment;
  if (!context.facts.is_binary || !context.section.place.is_first || !environment ||
      context.version <= environment->highest)
    return;
  if (const std::optional<Span> stated = header_field(context.section, "Version:"))
    context.report(wrong_version, *stated, "this binary is SPIR-V 1.{}, and {} takes at most 1.{}", *context.version,
                   environment->name, environment->highest);
}

}  // namespace

extern const Topic availability_topic{
    .rules = {&missing_capability, &missing_extension, &wrong_version},
    .instruction = {on<AvailabilityChecker, Needs::SoundText>(may_have_requirements).only(in_whole_modules),
                    on({Op::ImageSparseSampleProjImplicitLod, Op::ImageSparseSampleProjExplicitLod,
                        Op::ImageSparseSampleProjDrefImplicitLod, Op::ImageSparseSampleProjDrefExplicitLod},
                       check_reserved_opcode, Needs::SoundText)},
    .section = {{check_binary_version}, {check_version_comment}}};

}  // namespace spvflow
