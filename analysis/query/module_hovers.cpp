#include "analysis/query/module_hovers.h"

#include <fmt/format.h>

#include "analysis/base/spelling.h"
#include "analysis/model/declarations.h"
#include "analysis/model/layout.h"
#include "analysis/model/requirements.h"
#include "analysis/query/operands.h"
#include "analysis/vulkan/registry.h"

namespace spvflow {
namespace {

constexpr size_t most_shown = 16;

// A sentence, after a space. Empty for a kernel, which is not for Vulkan.
std::string describe_device_need(const Module& module, spv::Capability capability) {
  if (module.facts().declares(spv::Capability::Kernel)) return "";
  const std::vector<vulkan::Alternative> any_of = vulkan::enablers_of(capability, module.grammar());
  if (any_of.empty())
    return fmt::format(" Vulkan {} has no feature or extension that allows it.", vulkan::registry_revision());
  if (std::ranges::count(any_of, vulkan::version(0)) > 0) return " Every Vulkan device has it.";
  return fmt::format(" A Vulkan device needs {}.", in_words(any_of));
}

}  // namespace

std::vector<std::string> describe_layout(const Model& model, Id structure) {
  const Type type = model.type(structure);
  const MemberLayouts members = type.op() == Op::TypeStruct ? members_of(model, type) : MemberLayouts();
  if (std::ranges::none_of(members, [](const MemberLayout& member) { return member.offset.has_value(); })) return {};
  Layout layout(model, Packing::Scalar);
  std::vector<std::string> lines;
  for (size_t i = 0; i < std::min(members.size(), most_shown); ++i) {
    const MemberLayout& member = members[i];
    const uint64_t size = layout.extent(member.type, member).size;
    lines.push_back(fmt::format(
        "Member {}: {} · {} · {}", i, member.offset ? fmt::format("offset {}", *member.offset) : "no offset",
        size == 0 ? "no fixed size" : counted(size, "byte"), describe_type(model, type.member_id(i))));
  }
  if (members.size() > most_shown)
    lines.push_back(fmt::format("… and {}", counted(members.size() - most_shown, "more member")));
  return lines;
}

std::string describe_need_for(const Module& module, spv::Capability capability) {
  const std::vector<spv::Capability> implied = implied_by(capability, module.grammar());
  std::vector<std::string> needs;
  const std::function<void(const Requirement&)> add = [&](const Requirement& requirement) {
    const auto any = requirement.availability.capabilities;
    if (std::ranges::find_first_of(any, implied) != any.end() && std::ranges::count(needs, requirement.what()) == 0)
      needs.emplace_back(requirement.what());
  };
  for (const auto& section : module.sections())
    for (const Model model(module, *section); const Inst inst : section->code)
      if (inst.sound() && inst.known() && may_have_requirements(inst.opcode())) for_each_requirement(inst, model, add);
  return (needs.empty() ? "No opcode, enumerant or width in this module asks for it."
                        : "Needed here for: " + abridged_list(std::move(needs), most_shown) + ".") +
         describe_device_need(module, capability);
}

std::string describe_stages_reaching(const Module& module, Id function) {
  std::vector<Summary> summaries;
  summaries.reserve(module.sections().size());
  std::vector<const Summary*> all;
  for (const auto& section : module.sections())
    all.push_back(&summaries.emplace_back(summarize(*section, Model(module, *section))));
  const Model model(module, *module.sections().front());
  const CallGraph calls(all);
  const Declarations declarations(module, model, calls);
  const std::unordered_set<uint32_t> callers = calls.leading_to(function);
  std::vector<std::string> stages;
  for (const Shader& shader : declarations.shaders)
    if (callers.contains(shader.entry.function().id().value))
      stages.push_back(
          fmt::format("{} ({})", text_of(shader.entry.execution_model()), model.name(shader.entry.function().id())));
  if (declarations.shaders.empty()) return "";
  return stages.empty() ? "No entry point calls it." : "Reached by: " + abridged_list(std::move(stages), most_shown);
}

}  // namespace spvflow
