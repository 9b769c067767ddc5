// Indices past the end of an array, a vector or a matrix.

#include <set>

#include "analysis/base/spelling.h"
#include "analysis/flow/lockstep/wording.h"
#include "rules/core/topic.h"
#include "rules/lints/workgroup_runs.h"

namespace spvflow {
namespace {

const Rule out_of_bounds{
    "out-of-bounds", Severity::Warning,
    "An index that is past the end of its array or vector, for all invocations or for some.",
    "What is read is undefined, and a write may change other memory; spirv-val lets it through. It is only a hint where a "
    "condition that is not known may keep those invocations away.",
    R"(
         OpCapability Shader
         OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %main "main"
         OpExecutionMode %main LocalSize 1 1 1
 %void = OpTypeVoid
   %fn = OpTypeFunction %void
 %uint = OpTypeInt 32 0
  %two = OpConstant %uint 2
%three = OpConstant %uint 3
  %row = OpTypeArray %uint %three
%local = OpTypePointer Function %row
 %cell = OpTypePointer Function %uint
 %main = OpFunction %void None %fn
%entry = OpLabel
 %taps = OpVariable %local Function
 %last = OpAccessChain %cell %taps %three
         OpStore %last %two
         OpReturn
         OpFunctionEnd)"};

const DiagnosticCode constant_past_end{out_of_bounds, "constant"};
const DiagnosticCode computed_past_end{out_of_bounds, "computed"};

constexpr Demand::Kind computed_index{"that its computed indices are followed"};

// None for what has no fixed length.
std::optional<uint64_t> fixed_length_of(const Model& model, Type type) {
  if (type.op() == Op::TypeArray) return model.constant(type.length_id()).bits();
  return type.op() == Op::TypeVector || type.op() == Op::TypeMatrix ? std::optional<uint64_t>(type.count())
                                                                    : std::nullopt;
}

std::string describe_length(const Model& model, Type type, uint64_t length) {
  const std::string_view part = type.op() == Op::TypeVector   ? "component"
                                : type.op() == Op::TypeMatrix ? "column"
                                                              : "element";
  return fmt::format("{}, which has {}", model.name(type.id()), counted(length, part));
}

// Whether a branch on a constant keeps every invocation from the block, as in a loop that was unrolled and not folded.
bool is_behind_constant_branch(const Context& context) {
  const Dominators& dominators = context.flow.dominators();
  constexpr int farthest = 64;
  BlockId block = context.block;
  for (int step = 0; step < farthest && dominators.parent(block); ++step, block = dominators.parent(block)) {
    const BlockId above = dominators.parent(block);
    if (context.flow.node(above).exit != Exit::Conditional || context.flow.predecessors(block).size() != 1) continue;
    const std::optional<uint64_t> known =
        context.model.constant(context.function.terminator(above).subject().id()).bits();
    if (known && context.flow.targets(above)[*known != 0 ? 0 : 1] != block) return true;
  }
  return false;
}

// True if it is a constant past the end.
bool check_index(const Context& context, Type composite, Operand index) {
  const std::optional<uint64_t> length = fixed_length_of(context.model, composite);
  if (!length) return false;
  const Constant constant = context.model.constant(index.id());
  const std::optional<uint64_t> number = constant.bits();
  if (!number && index.inst.op() != Op::VectorExtractDynamic && index.inst.op() != Op::VectorInsertDynamic)
    context.demand({&computed_index, Op::AccessChain});
  // A kernel may point past an array, so only its accesses count. A negative index is an error.
  if (!number || *number < *length || !constant.type().is_integer() || constant.is_negative() || !context.facts.shader)
    return false;
  if (context.section.is_function() && context.block && !context.function.is_opaque() &&
      context.flow.reachable(context.block) && !is_behind_constant_branch(context))
    context
        .report(constant_past_end, index, "the index {} is past the end of {}", *number,
                describe_length(context.model, composite, *length))
        .note_definition(composite.id(), fmt::format("its last index is {}", *length - 1));
  return true;
}

void check_chain_indices(const Context& context, Inst chain) {
  const Type pointer = context.model.type_of(AccessChain{chain}.base().id());
  if (pointer.op() != Op::TypePointer) return;
  const bool has_element = chain.op() == Op::PtrAccessChain || chain.op() == Op::InBoundsPtrAccessChain;
  Type part = pointer.inner();
  for (const Operand index : operands_from(chain, has_element ? 3 : 2)) {
    if (part.op() == Op::TypeStruct) {
      const uint64_t member = context.model.constant(index.id()).bits().value_or(UINT64_MAX);
      if (member >= part.member_count()) return;
      part = context.model.type(part.member_id(member));
      continue;
    }
    const bool has_elements = part.is_array() || part.op() == Op::TypeVector || part.op() == Op::TypeMatrix;
    if (!has_elements || check_index(context, part, index)) return;
    part = part.inner();
  }
}

void check_component_index(const Context& context, Inst inst) {
  check_index(context, context.model.type_of(inst.id(1)), {inst, inst.operand_count() - 1});
}

void report_overrun(const ModuleContext& context, const lockstep::Run& run, const lockstep::Overrun& overrun) {
  if (!overrun.is_certain && !context.shows_hints_of(out_of_bounds)) return;
  const Model model(context.module, overrun.index.inst.section());
  if (const Constant constant = model.constant(overrun.index.id()); constant.bits() && model.facts().shader) return;
  std::string who = overrun.is_for_all ? "" : fmt::format(" for invocation {}", overrun.lane);
  if (!overrun.is_for_all && overrun.others > 0) who += fmt::format(" (the first of {})", overrun.others + 1);
  Finding& finding = context.report(
      computed_past_end, overrun.index, "{} {} {}{}{}: {} {}", model.name(overrun.index.id()),
      overrun.is_certain ? "is" : "may be", overrun.number, who, describe_assumptions(run, overrun.assumptions),
      overrun.number < 0 ? "before the start of" : "past the end of",
      describe_length(model, model.type(overrun.composite), static_cast<uint64_t>(overrun.length)));
  finding.note(opcode_span(overrun.access), "memory is accessed through it here");
  if (!overrun.is_certain) finding.severity = Severity::Hint;
}

void check_computed_indices(const ModuleContext& context) {
  const Concern has_computed_index = [](const Module& module, const Summary& summary) {
    return std::ranges::count(summary.demands, &computed_index, &Demand::kind) > 0 ||
           uses_workgroup_memory(module, summary);
  };
  // Entry points may share a function.
  std::set<std::tuple<const uint32_t*, uint32_t, bool>> reported;
  for (const lockstep::Run* run : workgroup_runs(context, has_computed_index))
    for (const lockstep::Overrun& overrun : run->overruns)
      if (reported.emplace(overrun.index.inst.words().data(), overrun.index.position, overrun.is_certain).second)
        report_overrun(context, *run, overrun);
}

}  // namespace

extern const Topic out_of_bounds_topic{
    .rules = {&out_of_bounds},
    .instruction = {on({Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain},
                       check_chain_indices),
                    on({Op::VectorExtractDynamic, Op::VectorInsertDynamic}, check_component_index)},
    .module = {check_computed_indices},
    .leaves_demands = true};

}  // namespace spvflow
