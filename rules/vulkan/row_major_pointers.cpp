// A column of a RowMajor matrix is not contiguous, so an address cannot stand for it.

#include "rules/vulkan/spec_only.h"

namespace spvflow {
namespace {

const DiagnosticCode row_major_pointer_escapes{rule::vulkan_spec_only, "row-major-pointer",
                                               "VUID-StandaloneSpirv-PhysicalStorageBuffer64-04709"};

bool leads_into_row_major_matrix(const Model& model, Inst chain) {
  const Type base = model.type_of(AccessChain{chain}.base().id());
  if (base.op() != Op::TypePointer || base.storage_class() != spv::StorageClass::PhysicalStorageBuffer) return false;
  Type type = base.inner();
  bool is_row_major = false;
  for (const Operand index : operands_from(chain, 2)) {
    if (!type.holds(holding::matrix)) return false;
    if (type.op() == Op::TypeMatrix) return is_row_major;
    if (type.op() != Op::TypeStruct) {
      type = type.inner();
      continue;
    }
    const std::optional<uint64_t> member = model.constant(index.id()).bits();
    if (!member || *member >= type.member_count()) return false;
    is_row_major = model.has_decoration(type.id(), spv::Decoration::RowMajor, static_cast<uint32_t>(*member));
    type = model.type(type.member_id(*member));
  }
  return false;
}

}  // namespace

void check_row_major_pointers(const Context& context) {
  if (!context.facts.declares(spv::Capability::PhysicalStorageBufferAddresses)) return;
  for (const Inst inst : context.section.code) {
    // Those that keep a pointer or pass it on.
    if (!is_one_of(inst.op(), Op::Store, Op::FunctionCall, Op::ReturnValue, Op::Phi, Op::Select, Op::ConvertPtrToU,
                   Op::Bitcast, Op::PtrAccessChain, Op::CompositeConstruct, Op::CompositeInsert))
      continue;
    for (const Operand operand : operands_from(inst, inst.op() == Op::ReturnValue ? 0 : 1))
      if (const Inst chain = context.model.definition(operand.id()).inst();
          is_plain_chain(chain) && leads_into_row_major_matrix(context.model, chain))
        context
            .report(row_major_pointer_escapes, operand,
                    "{} leads into a RowMajor matrix, so it is only for loading and storing through",
                    context.name(operand.id()))
            .note_definition(operand.id(), "defined here")
            .tolerate();
  }
}

}  // namespace spvflow
