// What signatures cannot say of the operands of ray and task instructions.

#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/core/typing.h"

namespace spvflow {
namespace {

const DiagnosticCode payload_not_a_variable{rule::bad_pointer_use, "payload-not-a-variable"};
const DiagnosticCode ray_object_not_named{rule::bad_pointer_use, "ray-object-source"};
const DiagnosticCode intersection_varies{rule::wrong_kind_of_id, "intersection-not-constant"};
const DiagnosticCode hint_without_bits{rule::operand_count_mismatch, "hint-without-bits"};
const DiagnosticCode micromap_flag{rule::type_mismatch, "micromap-flag"};
const DiagnosticCode micromap_mode{rule::type_mismatch, "micromap-mode"};

bool is_ray_object(Op type) { return is_one_of(type, Op::TypeRayQueryKHR, Op::TypeHitObjectNV, Op::TypeHitObjectEXT); }

// Whether its signature starts with a pointer to a ray query or a hit object.
bool takes_ray_object(const Entry& opcode) {
  const Signature* signature = signature_of(opcode);
  const TypePattern* first = signature ? signature->parameter(0) : nullptr;
  const auto declared = [](const TypePattern& pattern) {
    return pattern.form == TypePattern::Form::Declared ? static_cast<Op>(pattern.number) : Op::Nop;
  };
  return first && declared(*first) == Op::TypePointer && is_ray_object(declared(first->parts()[1]));
}

bool takes_ray_pointers(const Entry& opcode) {
  return opcode.is(trait::known) &&
         (takes_ray_object(opcode) ||
          is_one_of(op_of(opcode), Op::TraceRayKHR, Op::ExecuteCallableKHR, Op::EmitMeshTasksEXT));
}

bool is_passed_between_shaders(spv::StorageClass storage) {
  using enum spv::StorageClass;
  constexpr std::array passed = {RayPayloadKHR,           IncomingRayPayloadKHR, CallableDataKHR,
                                 IncomingCallableDataKHR, HitObjectAttributeNV,  HitObjectAttributeEXT,
                                 TaskPayloadWorkgroupEXT};
  return std::ranges::count(passed, storage) > 0;
}

// A pointer of any other type is the signature's to refuse.
void check_ray_pointers(const Context& context, Inst inst) {
  for (const Operand operand : operands_from(inst, first_argument_of(inst))) {
    const Type pointer = context.model.type_of(operand.id());
    if (pointer.op() != Op::TypePointer) continue;
    const Defined source = context.model.definition(operand.id());
    if (source.op() == Op::Variable) continue;
    if (is_ray_object(pointer.inner().op())) {
      if (is_one_of(source.op(), Op::FunctionParameter, Op::AccessChain, Op::InBoundsAccessChain)) continue;
      context
          .report(ray_object_not_named, operand, "{} needs a variable, a parameter or an access chain, but {} is an {}",
                  name_of(inst), context.name(operand.id()), name_of(source))
          .note_definition(operand.id(), "defined here");
    } else if (is_passed_between_shaders(pointer.storage_class())) {
      context
          .report(payload_not_a_variable, operand, "{} needs a whole variable in {}, but {} is an {}", name_of(inst),
                  pointer.storage_class_name(), context.name(operand.id()), name_of(source))
          .note_definition(operand.id(), "defined here");
    }
  }
}

// An instruction that gives something of a ray query names the intersection, if it has a second operand.
void check_chosen_intersection(const Context& context, Inst inst) {
  const Operand chosen{inst, 2};
  if (!inst.is(trait::has_type)) return;
  const Type type = context.model.type_of(chosen.id());
  const Defined source = context.model.definition(chosen.id());
  if (!type.is_integer() || type.info().width != 32 || (source.is(trait::constant) && source.op() != Op::Undef)) return;
  context
      .report(intersection_varies, chosen,
              "the intersection must be a constant, 0 for the candidate or 1 for the committed one, but {} is an {}",
              context.name(chosen.id()), name_of(source))
      .note_definition(chosen.id(), "defined here");
}

void check_reorder_hint(Typing& typing) {
  const Signature* signature = signature_of(typing.entry());
  const uint32_t count = typing.argument_count();
  // The hint and its bits are the last two.
  if (signature && signature->parameter(count) && !signature->parameter(count + 1))
    typing.refuse(hint_without_bits, typing.operand(count - 1),
                  "the hint {} must be followed by how many of its bits count", typing.name(typing.operand(count - 1)));
}

void check_micromap_flag(Typing& typing) {
  const Operand flags = typing.operand(typing.op == Op::TraceRayKHR ? 1 : 2);
  const uint64_t bits = typing.model.constant(flags.id()).bits().value_or(0);
  if ((bits & static_cast<uint32_t>(spv::RayFlagsMask::ForceOpacityMicromap2StateEXT)) != 0 &&
      typing.facts.is_whole() && !typing.facts.declares(spv::Capability::RayTracingOpacityMicromapEXT))
    typing.refuse(micromap_flag, flags,
                  "{} has the ray flag ForceOpacityMicromap2StateKHR, which needs the capability "
                  "RayTracingOpacityMicromapKHR",
                  typing.name(flags));
}

void check_micromap_mode(Typing& typing) {
  const ExecutionMode mode{typing.inst};
  if (!names(mode.mode(), opacity_micromap_mode)) return;
  for (const Operand enabled : mode.arguments())
    if (const Type type = typing.model.constant(enabled.id()).type(); type && !type.is_bool())
      typing.refuse(micromap_mode, enabled, "OpacityMicromapIdKHR needs a constant bool, but {} is {}",
                    typing.name(enabled), type_in_words(typing.model, type.id()));
}

}  // namespace

extern const Topic ray_operands_topic{
    .types = {{{Op::ReorderThreadWithHitObjectNV, Op::ReorderThreadWithHitObjectEXT,
                Op::HitObjectReorderExecuteShaderEXT, Op::HitObjectTraceReorderExecuteEXT,
                Op::HitObjectTraceMotionReorderExecuteEXT},
               check_reorder_hint},
              {{Op::TraceRayKHR, Op::RayQueryInitializeKHR}, check_micromap_flag},
              {{Op::ExecutionModeId}, check_micromap_mode}},
    .instruction = {on(takes_ray_pointers, check_ray_pointers), on(takes_ray_object, check_chosen_intersection)}};

}  // namespace spvflow
