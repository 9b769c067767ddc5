// What an entry point may do with the memory of its workgroup, or of its ray.

#include "rules/core/call_chains.h"
#include "rules/core/declaration_fixes.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode workgroup_block_not_enabled{rule::bad_storage_class, "workgroup-block"};
const DiagnosticCode workgroup_blocks_mixed{rule::bad_storage_class, "workgroup-blocks-mixed"};
const DiagnosticCode workgroup_block_not_aliased{rule::bad_storage_class, "workgroup-block-not-aliased"};
const DiagnosticCode untyped_workgroup_data{rule::bad_storage_class, "untyped-workgroup-data"};
const DiagnosticCode hit_attribute_written{rule::bad_storage_class, "hit-attribute-written",
                                           "VUID-StandaloneSpirv-HitAttributeKHR-04703"};

void check_aliased_blocks(const DeclarationsContext& context, std::span<const Global* const> blocks) {
  for (const Global* block : blocks) {
    if (context.model.has_decoration(block->id(), spv::Decoration::Aliased)) continue;
    const std::string name = context.model.name(block->id());
    context
        .report(workgroup_block_not_aliased, head_span(block->inst),
                "the blocks in Workgroup share their memory, so {} needs the decoration Aliased", name)
        .fix(adding(fmt::format("OpDecorate {} Aliased", name)))
        .needs_every_id()
        .once_for({Cause::Kind::Decorations, block->id()});
  }
}

void check_workgroup_blocks(const DeclarationsContext& context, const Shader& shader) {
  const Model& model = context.model;
  std::vector<const Global*> blocks;
  const Global* plain = nullptr;
  for (const Operand listed : shader.entry.interface()) {
    const Global* global = context.declarations.global(listed.id());
    if (!global || global->storage != spv::StorageClass::Workgroup) continue;
    const Type held = data_type_of(model, global->inst);
    if (!held) continue;
    const bool is_untyped = global->inst.op() == Op::UntypedVariableKHR;
    if (is_block_struct(model, held) && (context.facts.shader || !is_untyped)) {
      blocks.push_back(global);
    } else if (is_untyped) {
      if (context.facts.shader)
        context
            .report(untyped_workgroup_data, head_span(global->inst),
                    "{} is untyped and in Workgroup, so it must hold a struct with Block", model.name(global->id()))
            .once_for({Cause::Kind::Decorations, global->id()});
    } else {
      plain = global;
    }
  }
  if (blocks.empty()) return;
  const Global& first = *blocks.front();
  if (!context.facts.declares(spv::Capability::WorkgroupMemoryExplicitLayoutKHR)) {
    context
        .report(workgroup_block_not_enabled, head_span(first.inst),
                "{} is a Block in Workgroup, which needs the capability WorkgroupMemoryExplicitLayoutKHR",
                model.name(first.id()))
        .once_for(Cause(spv::Capability::WorkgroupMemoryExplicitLayoutKHR))
        .explains_earlier = true;
  } else if (context.facts.declares(spv::Capability::UntypedPointersKHR)) {
    return;
  } else if (plain) {
    context
        .report(workgroup_blocks_mixed, head_span(plain->inst),
                "{} has the Block {} in Workgroup, so {} must be a Block too", shader.describe(model),
                model.name(first.id()), model.name(plain->id()))
        .once_for({Cause::Kind::Decorations, plain->id()});
  } else if (blocks.size() > 1) {
    check_aliased_blocks(context, blocks);
  }
}

constexpr Demand::Kind writes_hit_attribute{"hit attributes that can be written"};

bool stores_hit_attribute(const Model& model, Inst inst) {
  const Type pointer = inst.op() == Op::Store ? model.type_of(inst.id(0)) : Type();
  return pointer.is_pointer() && pointer.storage_class() == spv::StorageClass::HitAttributeKHR;
}

bool traces_rays(const Facts& facts) {
  return facts.declares(spv::Capability::RayTracingKHR) || facts.declares(spv::Capability::RayTracingNV);
}

void demand_writable_hit_attribute(const Context& context, Inst store) {
  if (stores_hit_attribute(context.model, store)) context.demand({&writes_hit_attribute, Op::Store});
}

void check_hit_attribute_writes(const DeclarationsContext& context) {
  CallGraph::Visited visited;
  CallChains chains(context);
  for (const Shader& shader : context.declarations.shaders) {
    if (!(shader.stage & (stage::any_hit | stage::closest_hit))) continue;
    for (const Summary* summary : context.calls.called_from(std::array{shader.entry.function().id()}, visited)) {
      if (std::ranges::count(summary->demands, &writes_hit_attribute, &Demand::kind) == 0 ||
          !context.module.definition(summary->function).reliable())
        continue;
      const Inst store = find_in_function(context.module, summary->function,
                                          [&](Inst some) { return stores_hit_attribute(context.model, some); });
      chains.note(context.report(hit_attribute_written, store, "this writes a hit attribute, which {} may only read",
                                 shader.describe(context.model)),
                  shader, summary->function);
    }
  }
}

void check_entry_point_memory(const DeclarationsContext& context) {
  if (traces_rays(context.facts)) check_hit_attribute_writes(context);
  if (context.declarations.complete)
    for (const Shader& shader : context.declarations.shaders) check_workgroup_blocks(context, shader);
}

}  // namespace

extern const Topic entry_point_memory_topic{
    .instruction = {on({Op::Store}, demand_writable_hit_attribute, Needs::SoundText)
                        .only(with_capability<spv::Capability::RayTracingKHR, spv::Capability::RayTracingNV>)},
    .module = {check_entry_point_memory},
    .leaves_demands = true};

}  // namespace spvflow
