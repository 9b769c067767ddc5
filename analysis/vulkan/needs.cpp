#include "analysis/vulkan/needs.h"

#include "analysis/base/spelling.h"
#include "analysis/model/requirements.h"
#include "analysis/vulkan/need_list.h"

namespace spvflow::vulkan {
namespace {

std::vector<Alternative> enablers_of_version(MinorVersion spirv) {
  if (spirv == 0) return {version(0)};
  if (spirv <= 3) return {version(1)};
  if (spirv == 4) return {version(2), extension("VK_KHR_spirv_1_4")};
  return {version(spirv == 5 ? 2 : 3)};
}

// The version that the module has, or that its file has it assembled for. A Vulkan environment gives only a highest.
std::optional<MinorVersion> stated_version(const Facts& facts, const TargetOptions& asked) {
  const Target target(asked, facts);
  const bool is_given = target.environment && (target.environment->api == Api::None || facts.environment_is_binding);
  return is_given ? target.version : facts.version;
}

// Of a text that states no version: the first thing in it that needs the latest one.
void add_implied_version(NeedList& list) {
  const Module& module = list.reflection.module;
  MinorVersion latest = 0;
  Token place;
  std::string what;
  const std::function<void(const Requirement&)> note = [&](const Requirement& requirement) {
    const Availability& availability = requirement.availability;
    // Where a capability brings it, that capability's own version counts.
    const bool is_brought = !availability.capabilities.empty() && requirement.at.inst.op() != Op::Capability &&
                            !module.facts().extensions.empty();
    if (availability.first_version.value_or(0) <= latest || is_brought ||
        module.facts().extensions.contains_any(availability.extensions))
      return;
    latest = *availability.first_version;
    place = requirement.at ? token_of(requirement.at) : Token{requirement.at.inst};
    what = requirement.what();
  };
  for (const auto& section : module.sections())
    for (const Model model(module, *section); const Inst inst : section->code)
      if (inst.sound() && inst.known() && may_have_requirements(inst.opcode())) for_each_requirement(inst, model, note);
  constexpr MinorVersion lists_all_variables = 4;
  for (const Shader& shader : list.reflection.declarations.shaders)
    for (const Operand listed : shader.entry.interface())
      if (const Global* global = list.reflection.declarations.global(listed.id());
          latest < lists_all_variables && global && !global->is_input_or_output()) {
        latest = lists_all_variables;
        place = token_of(listed);
        what = "an interface with more than inputs and outputs";
      }
  list.add(place, fmt::format("{} (of SPIR-V 1.{})", what, latest), enablers_of_version(latest), "",
           Need::Kind::Version);
}

void add_setting_needs(NeedList& list) {
  for (const Inst inst : list.reflection.declarations.section.code) {
    if (!inst.sound()) continue;
    if (inst.op() == Op::Capability) {
      const Operand given = Capability{inst}.capability();
      const spv::Capability capability = given.as<spv::Capability>().value_or(spv::Capability::Max);
      const std::string what = fmt::format("the capability {}", enumerant_name(capability, inst.grammar()));
      const std::vector<Alternative> any_of = enablers_of(capability, inst.grammar());
      list.add(
          token_of(given), what, any_of,
          any_of.empty() ? "VUID-VkShaderModuleCreateInfo-pCode-08739" : "VUID-VkShaderModuleCreateInfo-pCode-08740",
          Need::Kind::Capability);
      if (capability == spv::Capability::InterpolationFunction)
        list.add(token_of(given), what, unless_portability_subset(Member::shaderSampleRateInterpolationFunctions),
                 "VUID-RuntimeSpirv-shaderSampleRateInterpolationFunctions-06325");
    } else if (inst.op() == Op::Extension) {
      const std::string name = Import{inst}.name().string();
      const std::vector<Alternative> any_of = enablers_of_extension(name);
      list.add(
          token_of(Import{inst}.name()), any_of.empty() ? "the extension " + in_backticks(name) : name, any_of,
          any_of.empty() ? "VUID-VkShaderModuleCreateInfo-pCode-08741" : "VUID-VkShaderModuleCreateInfo-pCode-08742",
          Need::Kind::Extension);
    }
  }
}

}  // namespace

Span Need::span(const Module& module) const {
  if (place.inst) return place.span();
  const Section& first = *module.sections().front();
  return header_field(first, "Version:").value_or(opcode_span(first.code.first));
}

Needs needs_of(const Reflection& reflection, const TargetOptions& asked, const Device& device) {
  if (reflection.declarations.section.code.empty()) return {};
  NeedList list(reflection, device);
  if (const std::optional<MinorVersion> stated = stated_version(reflection.module.facts(), asked)) {
    list.add({}, fmt::format("SPIR-V 1.{}", *stated), enablers_of_version(*stated), "", Need::Kind::Version);
  } else {
    add_implied_version(list);
  }
  add_setting_needs(list);
  add_declaration_needs(list);
  for (const Shader& shader : reflection.declarations.shaders) {
    add_mode_needs(list, shader);
    add_interface_needs(list, shader);
    add_resource_needs(list, shader);
  }
  add_instruction_needs(list);
  Needs needs = list.take();
  for (const EntryPoint& entry : reflection.declarations.unfinished)
    needs.gaps.push_back({token_of(entry.function()), "what this entry point needs, after so many others,"});
  if (reflection.module.facts().fidelity != Fidelity::Exact)
    needs.gaps.push_back({{reflection.declarations.section.code.first}, "what the rest of this module needs"});
  return needs;
}

Version lowest_version(std::span<const Need> needs) {
  Version lowest = 0;
  for (const Need& need : needs) {
    if (need.any_of.empty()) continue;
    Version own = UINT32_MAX;
    for (const Alternative& alternative : need.any_of) own = std::min(own, lowest_version(alternative));
    lowest = std::max(lowest, own);
  }
  return lowest;
}

}  // namespace spvflow::vulkan
