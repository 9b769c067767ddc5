// Built-ins that may change while a ray tracing shader runs.

#include "rules/core/call_chains.h"
#include "rules/core/declaration_fixes.h"
#include "rules/vulkan/spec_only.h"

namespace spvflow {
namespace {

const DiagnosticCode built_in_not_volatile{rule::vulkan_spec_only, "built-in-not-volatile",
                                           "VUID-StandaloneSpirv-VulkanMemoryModel-04678"};
const DiagnosticCode load_not_volatile{rule::vulkan_spec_only, "load-not-volatile",
                                       "VUID-StandaloneSpirv-VulkanMemoryModel-04679"};

constexpr Demand::Kind steady_built_in{"a built-in that keeps its value"};

Stages stages_changing(std::optional<spv::BuiltIn> built_in) {
  using enum spv::BuiltIn;
  if (built_in == RayTmaxKHR) return stage::intersection;
  return is_one_of(built_in, SMIDNV, WarpIDNV, SubgroupSize, SubgroupLocalInvocationId, SubgroupEqMask, SubgroupGeMask,
                   SubgroupGtMask, SubgroupLeMask, SubgroupLtMask)
             ? stage::rays & ~stage::any_hit
             : 0;
}

// The variable that a load without Volatile reads, whole or through one chain; otherwise none.
Id variable_read_plainly(const Model& model, Inst inst) {
  if (inst.op() != Op::Load || Operand{inst, 2}.has(spv::MemoryAccessMask::Volatile)) return {};
  const Id pointer = Load{inst}.pointer().id();
  const Inst chain = model.definition(pointer).inst();
  return is_plain_chain(chain) ? AccessChain{chain}.base().id() : pointer;
}

std::string changing_in_words(const Model& model, const Shader& shader, Id variable) {
  return fmt::format("{} is {}, which may change while {} runs", model.name(variable),
                     enumerant_name(built_in_of_variable(model, variable).value_or(spv::BuiltIn::Max)),
                     shader.describe(model));
}

void check_volatile_variables(const DeclarationsContext& context, const Shader& shader, std::set<Id>& warned) {
  const Model& model = context.model;
  for (const auto& [id, user] : shader.used)
    if ((stages_changing(built_in_of_variable(model, id)) & shader.stage) &&
        !model.has_decoration(id, spv::Decoration::Volatile) && warned.insert(id).second)
      context
          .report(built_in_not_volatile, span_of_decoration(context, id, std::nullopt, spv::Decoration::BuiltIn),
                  "{}, so it needs the decoration Volatile", changing_in_words(model, shader, id))
          .fix(adding(fmt::format("OpDecorate {} Volatile", model.name(id))))
          .needs_every_id()
          .tolerate();
}

void check_volatile_loads(const DeclarationsContext& context, const Shader& shader, CallGraph::Visited& visited,
                          std::set<Id>& warned) {
  for (const Summary* summary : context.calls.called_from(std::array{shader.entry.function().id()}, visited))
    for (const Demand& demand : summary->demands) {
      if (demand.kind != &steady_built_in || !context.module.definition(summary->function).reliable() ||
          !(stages_changing(built_in_of_variable(context.model, demand.id)) & shader.stage) ||
          !warned.insert(demand.id).second)
        continue;
      const Model in_function(context.module, context.module.definition(summary->function).section());
      const Inst load = find_in_function(context.module, summary->function, [&](Inst some) {
        return variable_read_plainly(in_function, some) == demand.id;
      });
      context
          .report(load_not_volatile, opcode_span(load), "{}, so each load of it needs the memory operand Volatile",
                  changing_in_words(context.model, shader, demand.id))
          .tolerate();
    }
}

}  // namespace

void demand_steady_built_in(const Context& context, Inst load) {
  if (const Id variable = variable_read_plainly(context.model, load);
      variable && stages_changing(built_in_of_variable(context.model, variable)) != 0)
    context.demand({&steady_built_in, load.op(), variable});
}

void check_volatile_built_ins(const DeclarationsContext& context) {
  std::set<Id> warned;
  std::map<Stages, CallGraph::Visited> visited;
  for (const Shader& shader : context.declarations.shaders) {
    if (!(shader.stage & stage::rays)) continue;
    if (context.facts.declares(spv::Capability::VulkanMemoryModel)) {
      check_volatile_loads(context, shader, visited[shader.stage], warned);
    } else {
      check_volatile_variables(context, shader, warned);
    }
  }
}

}  // namespace spvflow
