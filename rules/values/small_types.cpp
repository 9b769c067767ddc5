// Finds where a shader computes with numbers that it may only store.

#include "analysis/base/enum_set.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/storage_only.h"
#include "rules/core/type_words.h"
#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode storage_only_type{rule::type_mismatch, "storage-only-type"};

bool only_moves_its_operands(Inst inst) {
  return is_one_of(inst.op(), Op::Store, Op::CopyObject, Op::FConvert, Op::UConvert, Op::SConvert) ||
         inst.is(trait::annotation | trait::type | trait::setting) ||
         (inst.is(trait::extended) && (inst.set().non_semantic || inst.set().debug_info));
}

// A lone number has an error for its missing capability already.
bool makes_a_new_value(Inst inst, Type type) {
  if (inst.op() == Op::Constant || inst.op() == Op::Undef) return !type.number();
  return inst.is(trait::constant) ||
         is_one_of(inst.op(), Op::ConvertFToU, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertUToF, Op::Bitcast,
                   Op::CompositeConstruct, Op::CompositeConstructReplicateEXT);
}

void report_storage_only(const Context& context, Operand at, Type type, spv::Capability lacking) {
  context
      .report(storage_only_type, at,
              "{} needs the capability {}: without it, {} is only loaded, stored and converted "
              "to another width",
              name_of(at.inst), enumerant_name(lacking), type_in_words(context.model, type.id()))
      .once_for(Cause(lacking))
      .fix(adding(fmt::format("OpCapability {}", enumerant_name(lacking))));
}

void check_storage_only_types(const Context& context) {
  const Holdings storage_only = storage_only_numbers(context.facts);
  if (storage_only == 0) return;
  const auto allows = [&](Operand at, Type type) {
    // spirv-val does not look into a cooperative matrix.
    const Type number = type.holds(holding::cooperative_matrix) ? Type() : type.find(storage_only);
    if (number) report_storage_only(context, at, type, capability_to_compute(number));
    return !number;
  };
  const auto involves_them = [&](Id id) {
    return context.model.type(id).holds(storage_only) || context.model.type_of(id).holds(storage_only);
  };
  for (const Inst inst : context.section.code) {
    if (std::ranges::none_of(inst.used_ids(), involves_them) || !inst.sound() || only_moves_its_operands(inst))
      continue;
    if (const Type type = context.model.type(inst.type());
        makes_a_new_value(inst, type) && !allows(result_type_of(inst), type))
      continue;
    for (const Operand operand : operands_of(inst))
      if (operand.id() && !allows(operand, context.model.type_of(operand.id()))) break;
  }
}

}  // namespace

extern const Topic small_types_topic{.section = {{check_storage_only_types}}};

}  // namespace spvflow
