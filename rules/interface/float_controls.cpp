// The execution mode FPFastMathDefault, and the older ways to say the same, which it rules out.

#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/interface/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode fast_math_target{rule::bad_execution_mode, "fast-math-type"};
const DiagnosticCode fast_math_not_constant{rule::bad_execution_mode, "fast-math-constant"};
const DiagnosticCode fast_math_flags{rule::bad_execution_mode, "fast-math-flags"};
const DiagnosticCode fast_math_and_mode{rule::bad_execution_mode, "fast-math-and-mode"};
const DiagnosticCode fast_math_and_decoration{rule::bad_execution_mode, "fast-math-and-decoration"};

// Empty if nothing is wrong with them.
std::string_view fault_of_default_flags(uint64_t flags) {
  using enum spv::FPFastMathModeMask;
  const auto bits = [](spv::FPFastMathModeMask mask) { return static_cast<uint64_t>(mask); };
  const uint64_t needed_to_transform = bits(AllowContract | AllowReassoc);
  // spirv-val takes any bit below the highest flag for a flag.
  if (flags >= 2 * bits(AllowTransform)) return "has a bit that is no flag of FPFastMathMode";
  if (flags & bits(Fast)) return "has Fast (0x10), which a default may not; name each flag that it stands for";
  if ((flags & bits(AllowTransform)) && (flags & needed_to_transform) != needed_to_transform)
    return "has AllowTransform (0x40000), so it also needs AllowContract and AllowReassoc (0x30000)";
  return "";
}

void check_fast_math_operands(const Context& context, Inst inst) {
  if (!names(ExecutionMode{inst}.mode(), spv::ExecutionMode::FPFastMathDefault)) return;
  const Model& model = context.model;
  const Operand target = ExecutionMode{inst}.arguments()[0];
  const Operand flags = ExecutionMode{inst}.arguments()[1];
  if (!model.definition(target.id()).sound() || !model.definition(flags.id()).sound()) return;
  const Type type = model.type_of(flags.id());
  const std::optional<uint64_t> bits = model.constant(flags.id()).bits();
  if (!model.type(target.id()).is_float()) {
    context
        .report(fast_math_target, target, "FPFastMathDefault is for a scalar float type, which {} is not",
                text_of(target))
        .note_definition(target.id(), "defined here");
  } else if (!bits || !type.is_integer() || type.info().width != 32) {
    context
        .report(
            fast_math_not_constant, flags,
            "the flags of FPFastMathDefault are a 32-bit integer constant that cannot be specialized, which {} is not",
            text_of(flags))
        .note_definition(flags.id(), "defined here");
  } else if (const std::string_view fault = fault_of_default_flags(*bits); !fault.empty()) {
    context.report(fast_math_flags, flags, "{} {}", text_of(flags), fault).note_definition(flags.id(), "defined here");
  }
}

void check_modes_beside_fast_math(const DeclarationsContext& context) {
  using enum spv::ExecutionMode;
  if (!context.facts.declares(spv::Capability::FloatControls2)) return;
  for (const Shader& shader : context.declarations.shaders)
    if (const Shader::GivenModes defaults = shader.modes_among({FPFastMathDefault}); !defaults.empty())
      for (const ExecutionMode& older : shader.modes_among({ContractionOff, SignedZeroInfNanPreserve}))
        context
            .report(fast_math_and_mode, older.mode(), "{} has FPFastMathDefault, whose flags take the place of {}",
                    shader.describe(context.model), text_of(older.mode()))
            .note(defaults.front().mode(), "it is given here");
}

// The decorated id may move to another function while no summary changes, so this runs after every edit.
void check_decorations_beside_fast_math(const ModuleContext& context) {
  const Section& declarations = *context.module.sections().front();
  if (!context.module.facts().declares(spv::Capability::FloatControls2) || declarations.is_function()) return;
  std::vector<Id> entry_points;
  for (const Inst inst : declarations.code)
    if (inst.op() == Op::ExecutionModeId && names(ExecutionMode{inst}.mode(), spv::ExecutionMode::FPFastMathDefault))
      entry_points.push_back(ExecutionMode{inst}.entry_point().id());
  if (entry_points.empty()) return;
  const std::unordered_set<uint32_t> reached = context.calls.reached_from(entry_points);
  for (const Inst inst : declarations.code) {
    if (inst.op() != Op::Decorate || !inst.sound()) continue;
    const Decorate decorate{inst};
    const bool is_fast =
        decorate.kind() == spv::Decoration::FPFastMathMode && decorate.argument(0).has(spv::FPFastMathModeMask::Fast);
    if (!is_fast && decorate.kind() != spv::Decoration::NoContraction) continue;
    const Definition& target = context.module.definition(decorate.target().id());
    if (target.reliable() && target.is_local() && reached.contains(target.section().function_id().value))
      context.report(
          fast_math_and_decoration, is_fast ? decorate.argument(0) : decorate.decoration(),
          "an entry point with FPFastMathDefault reaches {}, so it cannot have {}; give FPFastMathMode just the flags that it may use",
          text_of(decorate.target()), is_fast ? "Fast" : "NoContraction");
  }
}

}  // namespace

extern const Topic float_controls_topic{.instruction = {on({Op::ExecutionModeId}, check_fast_math_operands)},
                                        .module = {check_modes_beside_fast_math, check_decorations_beside_fast_math}};

}  // namespace spvflow
