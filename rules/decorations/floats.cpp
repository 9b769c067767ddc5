// FPFastMathMode and FPRoundingMode.

#include <spirv/unified1/OpenCL.std.h>

#include <set>

#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/decorations/targets.h"

namespace spvflow {
namespace {

const DiagnosticCode fast_math_incomplete{rule::bad_decoration, "transform-alone"};
const DiagnosticCode fast_math_without_contraction{rule::bad_decoration, "fast-math-and-no-contraction"};
const DiagnosticCode rounded_value_misused{rule::bad_decoration, "rounded-value-use"};
const DiagnosticCode rounded_root{rule::bad_decoration, "rounded-root"};
const DiagnosticCode rounding_mode_in_vulkan{rule::bad_decoration, "vulkan-rounding-mode",
                                             "VUID-StandaloneSpirv-FPRoundingMode-04675"};

void check_fast_math_decoration(const Context& context, Decorate decorate) {
  using enum spv::FPFastMathModeMask;
  const Operand mode = decorate.argument(0);
  if (mode.has(AllowTransform) && !(mode.has(AllowContract) && mode.has(AllowReassoc))) {
    const std::string missing = fmt::format("{}{}", mode.has(AllowContract) ? "" : "|AllowContract",
                                            mode.has(AllowReassoc) ? "" : "|AllowReassoc");
    context.report(fast_math_incomplete, mode, "AllowTransform needs both AllowContract and AllowReassoc beside it")
        .fix([mode, missing](Fixer& fixer) {
          fixer.offer("Add " + missing.substr(1), Safety::Unsafe).replace(mode, std::string(text_of(mode)) + missing);
        });
  } else if (context.model.has_decoration(decorate.target().id(), spv::Decoration::NoContraction)) {
    context
        .report(fast_math_without_contraction, decorate.decoration(),
                "{} has NoContraction, so it cannot have FPFastMathMode too", context.name(decorate.target().id()))
        .fix(removing(decorate));
  }
}

void check_float_decoration(const Context& context, Inst inst) {
  const Decorate decorate{inst};
  const std::optional<spv::Decoration> kind = decorate.kind();
  if (kind == spv::Decoration::FPFastMathMode) return check_fast_math_decoration(context, decorate);
  if (kind != spv::Decoration::FPRoundingMode || !context.target.is_vulkan()) return;
  if (const Operand mode = decorate.argument(0);
      !names(mode, spv::FPRoundingMode::RTE) && !names(mode, spv::FPRoundingMode::RTZ))
    context.report(rounding_mode_in_vulkan, mode, "Vulkan rounds only with RTE or RTZ, not {}", text_of(mode));
}

void check_rounded_root(const Context& context, Inst inst) {
  if (inst.set().name == SetName::OpenCl && !context.facts.shader &&
      names(Extended{inst}.instruction(), OpenCLLIB::Sqrt) &&
      context.model.has_decoration(inst.result(), spv::Decoration::FPRoundingMode) && context.facts.is_whole() &&
      !context.facts.declares(rounded_divide_sqrt))
    context.report(rounded_root, head_span(inst),
                   "{} has FPRoundingMode, which on sqrt needs the capability RoundedDivideSqrtINTEL",
                   context.name(inst.result()));
}

bool may_use_rounded_value(const Model& model, Operand use) {
  using enum spv::StorageClass;
  const Inst inst = use.inst;
  if (inst.op() == Op::FConvert || (inst.is(trait::extended) && inst.set().non_semantic)) return true;
  if (inst.op() != Op::Store || use.position == 0) return false;
  const Type pointer = model.type_of(inst.id(0));
  if (pointer.op() != Op::TypePointer || !pointer.inner()) return true;
  const TypeInfo& held = pointer.inner().info();
  return held.scalar == scalar::floats && held.width == 16 &&
         is_one_of(pointer.storage_class(), StorageBuffer, PhysicalStorageBuffer, Uniform, PushConstant, Input, Output);
}

// An OpFConvert needs floats of two widths, and most shaders have one.
bool may_convert_floats(const Facts& facts) {
  return facts.has_narrow_floats || facts.declares(spv::Capability::Float64);
}

void check_uses_of_rounded_values(const Context& context) {
  if (!context.facts.shader || !context.section.is_function() || !may_convert_floats(context.facts) ||
      context.facts.fidelity != Fidelity::Exact)
    return;
  std::set<Id> rounded;
  for (const Inst inst : context.section.code) {
    if (inst.op() == Op::FConvert && context.model.has_decoration(inst.result(), spv::Decoration::FPRoundingMode))
      rounded.insert(inst.result());
    if (rounded.empty() || !inst.sound()) continue;
    for (const Operand use : operands_of(inst)) {
      if (!rounded.contains(use.id()) || may_use_rounded_value(context.model, use)) continue;
      rounded.erase(use.id());
      context
          .report(rounded_value_misused, use,
                  "{} has FPRoundingMode, so a shader may only store it as 16-bit floats in a buffer or an output",
                  context.name(use.id()))
          .note_definition(use.id(), "converted here");
    }
  }
}

}  // namespace

extern const Topic float_decorations_topic{.instruction = {on({Op::Decorate}, check_float_decoration, Needs::SoundText),
                                                           on({Op::ExtInst}, check_rounded_root, Needs::SoundText)},
                                           .section = {{check_uses_of_rounded_values}}};

}  // namespace spvflow
