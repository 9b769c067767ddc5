#include "rules/types/id_kinds.h"

#include "rules/core/logical_pointers.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const DiagnosticCode logical_pointer_not_taken{rule::bad_pointer_use, "not-for-this-instruction"};

bool takes_functions(Op op) {
  return (op >= Op::EnqueueKernel && op <= Op::GetKernelPreferredWorkGroupSizeMultiple) ||
         is_one_of(op, Op::GetKernelLocalSizeForSubgroupCount, Op::GetKernelMaxNumSubgroups);
}

// Those that go through a pointer have checks of their own, or are among these.
bool takes_logical_pointers(Op op) {
  return is_one_of(op, Op::Undef, Op::FunctionParameter, Op::ReturnValue, Op::AllocateNodePayloadsAMDX,
                   Op::EnqueueNodePayloadsAMDX, Op::FinishWritingNodePayloadAMDX, Op::IsNodePayloadValidAMDX,
                   Op::NodePayloadArrayLengthAMDX, Op::HitObjectRecordHitMotionNV,
                   Op::HitObjectRecordHitWithIndexMotionNV, Op::HitObjectRecordMissMotionNV, Op::TraceMotionNV,
                   Op::TraceRayMotionNV);
}

void check_plain_operand(Typing& typing, Operand operand) {
  const Defined definition = typing.model.definition(operand.id());
  const bool is_function = definition.op() == Op::Function;
  // Strings, imports and the like have no type either, but extensions pass them around.
  const bool is_stray = (definition.op() == Op::AliasDomainDeclINTEL && typing.inst.is(trait::needs_block)) ||
                        definition.op() == Op::AsmTargetINTEL;
  if (is_function ? (!typing.is_described() && !takes_functions(typing.op)) || is_one_of(typing.op, Op::Load, Op::Store)
                  : definition.is(trait::type) || definition.op() == Op::Label || is_stray)
    typing.value(operand);
}

[[gnu::noinline]] void refuse_logical_pointer(Typing& typing, Operand operand, Type type) {
  if (has_no_address(typing.facts, type) && !takes_logical_pointers(typing.op) &&
      !relaxes_pointers(typing.target.options))
    typing.refuse(logical_pointer_not_taken, operand,
                  "{} cannot {} a pointer to {}, which has no address, except with --relax-logical-pointer",
                  typing.operation(), typing.is_result(operand) ? "give" : "take", type.storage_class_name());
}

bool is_pointer_conversion(Op op) { return op >= Op::ConvertPtrToU && op <= Op::GenericCastToPtrExplicit; }

bool takes_no_pointer(const Typing& typing) {
  return !typing.is_described() || is_pointer_conversion(typing.op) ||
         typing.op == Op::UntypedInBoundsPtrAccessChainKHR;
}

[[gnu::noinline]] void check_each_operand(Typing& typing) {
  const bool has_no_pointer = takes_no_pointer(typing);
  if (has_no_pointer) refuse_logical_pointer(typing, typing.result.operand, typing.result.type);
  for (const Operand operand : typing.operands_after(has_no_pointer ? 0 : typing.arguments_read())) {
    if (!operand.id()) continue;
    if (!typing.has_read(operand) && !is_one_of(typing.op, Op::SizeOf, Op::AsmINTEL, Op::ReturnValue))
      check_plain_operand(typing, operand);
    if (has_no_pointer && operand.kind() == WordKind::Id && typing.model.definition(operand.id()).op() != Op::Function)
      refuse_logical_pointer(typing, operand, typing.model.type_of(operand.id()));
  }
}

void check_conditional_entry_operand(Typing& typing, Operand operand) {
  const Defined definition = typing.model.definition(operand.id());
  if (definition.op() == Op::TypeFunction) typing.refuse_function_type(operand);
  if (definition.is(trait::variable)) refuse_logical_pointer(typing, operand, typing.model.type_of(operand.id()));
}

bool may_give_function_type(const Typing& typing) {
  return typing.inst.is(trait::extended) ? !typing.inst.set().debug_info : typing.op == Op::AsmINTEL;
}

}  // namespace

void check_kinds_of_ids(Typing& typing) {
  const Inst inst = typing.inst;
  if (typing.result.type.op() == Op::TypeFunction && !may_give_function_type(typing))
    typing.refuse_function_type(typing.result.operand);
  constexpr Traits have_own_rules =
      trait::annotation | trait::setting | trait::type | trait::graph | trait::variable | trait::control_flow;
  if (inst.is(trait::extended)) {
    if (inst.set().non_semantic || inst.set().debug_info)
      refuse_logical_pointer(typing, typing.result.operand, typing.result.type);
  } else if (typing.op == Op::ConditionalEntryPointINTEL) {
    for (const Operand operand : operands_of(inst)) check_conditional_entry_operand(typing, operand);
  } else if ((!inst.is(have_own_rules) || typing.op == Op::ReturnValue) &&
             (typing.arguments_read() < typing.argument_count() || takes_no_pointer(typing))) {
    check_each_operand(typing);
  }
}

}  // namespace spvflow
