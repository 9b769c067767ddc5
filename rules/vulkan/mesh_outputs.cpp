// When a mesh shader may write its outputs, and what may not depend on the view. Each function is judged alone.

#include "analysis/flow/strays.h"
#include "rules/vulkan/spec_only.h"

namespace spvflow {
namespace {

const DiagnosticCode output_before_counts{rule::vulkan_spec_only, "mesh-output-before-counts",
                                          "VUID-StandaloneSpirv-MeshEXT-07106"};
const DiagnosticCode count_by_view{rule::vulkan_spec_only, "mesh-count-by-view", "VUID-StandaloneSpirv-MeshEXT-07108"};
const DiagnosticCode primitive_by_view{rule::vulkan_spec_only, "mesh-primitive-by-view",
                                       "VUID-StandaloneSpirv-MeshEXT-07109"};
const DiagnosticCode indices_by_view{rule::vulkan_spec_only, "mesh-indices-by-view",
                                     "VUID-StandaloneSpirv-MeshEXT-07110"};
const DiagnosticCode element_by_view{rule::vulkan_spec_only, "mesh-element-by-view",
                                     "VUID-StandaloneSpirv-MeshEXT-07111"};

bool writes_mesh_output(const Model& model, Inst inst) {
  if (!is_one_of(inst.op(), Op::Store, Op::CopyMemory)) return false;
  const Type pointer = model.type_of(inst.id(0));
  return pointer.is_pointer() && pointer.storage_class() == spv::StorageClass::Output;
}

// The counts are set once, so a write that every path to them passes comes too early.
void check_writes_before(const Context& context, Inst counts) {
  const BlockId own = context.function.block_of(counts);
  if (!own || !context.flow.reachable(own)) return;
  for (const Inst inst : InstRange{context.section.code.first, counts}) {
    if (!writes_mesh_output(context.model, inst)) continue;
    const BlockId block = context.function.block_of(inst);
    if (!block || !context.flow.reachable(block) || !context.flow.dominators().dominates(block, own)) continue;
    return context.report(output_before_counts, opcode_span(inst), "this writes an output before OpSetMeshOutputsEXT")
        .note(opcode_span(counts), "the counts are set here")
        .tolerate();
  }
}

// Follows ViewIndex through values, in text order. It does not follow it through memory, calls or branches.
class ViewDependence {
 public:
  explicit ViewDependence(const Context& context) : context_(context), model_(context.model) {}

  void visit(Inst inst) {
    if (inst.op() == Op::SetMeshOutputsEXT) {
      warn_of_first(count_by_view, inst, 0, "a count of OpSetMeshOutputsEXT");
    } else if (inst.op() == Op::Store && in_indices(inst.id(0))) {
      warn_of_first(indices_by_view, inst, 1, "a primitive's indices");
    } else if (is_plain_chain(inst)) {
      visit_chain(inst);
    } else if (inst.op() == Op::Load) {
      if (built_in_of_variable(model_, Load{inst}.pointer().id()) == spv::BuiltIn::ViewIndex)
        by_view_.insert(inst.result());
    } else if (inst.result() && !is_one_of(inst.op(), Op::FunctionCall, Op::CompositeExtract, Op::VectorShuffle) &&
               std::ranges::any_of(inst.operand_ids(), [&](Id id) { return by_view_.contains(id); })) {
      by_view_.insert(inst.result());
    }
  }

 private:
  bool in_indices(Id pointer) const {
    using enum spv::BuiltIn;
    return into_indices_.contains(pointer) || is_one_of(built_in_of_variable(model_, pointer), PrimitivePointIndicesEXT,
                                                        PrimitiveLineIndicesEXT, PrimitiveTriangleIndicesEXT);
  }

  void visit_chain(Inst chain) {
    constexpr uint32_t first_index = 2;
    const Type pointer = model_.type(chain.type());
    if (in_indices(AccessChain{chain}.base().id())) {
      into_indices_.insert(chain.result());
      warn_of_first(primitive_by_view, chain, first_index, "an index into the primitives");
    } else if (pointer.is_pointer() &&
               is_one_of(pointer.storage_class(), spv::StorageClass::Workgroup, spv::StorageClass::Private)) {
      warn_of_first(element_by_view, chain, first_index, "an index into Workgroup or Private memory");
    }
  }

  void warn_of_first(const DiagnosticCode& code, Inst inst, uint32_t from, std::string_view role) const {
    for (const Operand operand : operands_from(inst, from))
      if (by_view_.contains(operand.id()))
        return context_
            .report(code, operand, "{} comes from ViewIndex, so in a mesh shader it cannot be {}",
                    context_.name(operand.id()), role)
            .note_definition(operand.id(), "defined here")
            .tolerate();
  }

  const Context& context_;
  const Model& model_;
  std::set<Id> by_view_;
  std::set<Id> into_indices_;
};

}  // namespace

void check_mesh_outputs(const Context& context) {
  if (!context.facts.declares(spv::Capability::MeshShadingEXT) || !context.is_well_formed()) return;
  // Only a mesh shader has this instruction, so it also shows the function's stage.
  const Inst counts = ends_of(context.section.code, [](Inst inst) { return inst.op() == Op::SetMeshOutputsEXT; }).first;
  if (!counts) return;
  check_writes_before(context, counts);
  if (!context.facts.declares(spv::Capability::MultiView)) return;
  ViewDependence dependence(context);
  for (const Inst inst : context.section.code)
    if (inst.sound()) dependence.visit(inst);
}

}  // namespace spvflow
