// The instructions of NonSemantic.ClspvReflection.

#include <spirv/unified1/NonSemanticClspvReflection.h>

#include <map>
#include <set>

#include "rules/core/topic.h"
#include "rules/debug/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode reflection_from_other_import{rule::bad_debug_info, "other-import"};
const DiagnosticCode kernel_not_entry_point{rule::bad_debug_info, "kernel-not-compute"};
const DiagnosticCode kernel_name_differs{rule::bad_debug_info, "kernel-name"};

enum class Reflected : uint8_t { Anything, Function, Kernel, Info, Text, Number };

struct ReflectionRow {
  uint32_t since = 1;  // the version of the set
  std::array<Reflected, 7> arguments{};
};

ReflectionRow reflection_row(uint32_t instruction) {
  using enum Reflected;
  switch (instruction) {
    case NonSemanticClspvReflectionKernel: return {1, {Function, Text, Number, Number, Text}};
    case NonSemanticClspvReflectionArgumentInfo: return {1, {Text, Text, Number, Number, Number}};
    case NonSemanticClspvReflectionArgumentStorageBuffer:
    case NonSemanticClspvReflectionArgumentUniform:
    case NonSemanticClspvReflectionArgumentPodPushConstant:
    case NonSemanticClspvReflectionArgumentSampledImage:
    case NonSemanticClspvReflectionArgumentStorageImage:
    case NonSemanticClspvReflectionArgumentSampler:
    case NonSemanticClspvReflectionArgumentWorkgroup: return {1, {Kernel, Number, Number, Number, Info}};
    case NonSemanticClspvReflectionArgumentPodStorageBuffer:
    case NonSemanticClspvReflectionArgumentPodUniform:
      return {1, {Kernel, Number, Number, Number, Number, Number, Info}};
    case NonSemanticClspvReflectionSpecConstantWorkgroupSize:
    case NonSemanticClspvReflectionSpecConstantGlobalOffset:
    case NonSemanticClspvReflectionLiteralSampler: return {1, {Number, Number, Number}};
    case NonSemanticClspvReflectionSpecConstantWorkDim: return {1, {Number}};
    case NonSemanticClspvReflectionPushConstantGlobalOffset:
    case NonSemanticClspvReflectionPushConstantEnqueuedLocalSize:
    case NonSemanticClspvReflectionPushConstantGlobalSize:
    case NonSemanticClspvReflectionPushConstantRegionOffset:
    case NonSemanticClspvReflectionPushConstantNumWorkgroups:
    case NonSemanticClspvReflectionPushConstantRegionGroupOffset: return {1, {Number, Number}};
    case NonSemanticClspvReflectionConstantDataStorageBuffer:
    case NonSemanticClspvReflectionConstantDataUniform: return {1, {Number, Number, Text}};
    case NonSemanticClspvReflectionPropertyRequiredWorkgroupSize: return {1, {Kernel, Number, Number, Number}};
    case NonSemanticClspvReflectionSpecConstantSubgroupMaxSize: return {2, {Number}};
    case NonSemanticClspvReflectionArgumentPointerPushConstant: return {3, {Kernel, Number, Number, Number, Info}};
    case NonSemanticClspvReflectionArgumentPointerUniform:
      return {3, {Kernel, Number, Number, Number, Number, Number, Info}};
    case NonSemanticClspvReflectionProgramScopeVariablesStorageBuffer: return {3, {Number, Number, Text}};
    case NonSemanticClspvReflectionProgramScopeVariablePointerRelocation: return {3, {Number, Number, Number}};
    case NonSemanticClspvReflectionImageArgumentInfoChannelOrderPushConstant:
    case NonSemanticClspvReflectionImageArgumentInfoChannelDataTypePushConstant:
      return {3, {Kernel, Number, Number, Number}};
    case NonSemanticClspvReflectionImageArgumentInfoChannelOrderUniform:
    case NonSemanticClspvReflectionImageArgumentInfoChannelDataTypeUniform:
      return {3, {Kernel, Number, Number, Number, Number, Number}};
    case NonSemanticClspvReflectionArgumentStorageTexelBuffer:
    case NonSemanticClspvReflectionArgumentUniformTexelBuffer: return {4, {Kernel, Number, Number, Number, Info}};
    case NonSemanticClspvReflectionConstantDataPointerPushConstant:
    case NonSemanticClspvReflectionProgramScopeVariablePointerPushConstant: return {5, {Number, Number, Text}};
    case NonSemanticClspvReflectionPrintfInfo: return {5, {Number, Text, Number}};
    case NonSemanticClspvReflectionPrintfBufferStorageBuffer:
    case NonSemanticClspvReflectionPrintfBufferPointerPushConstant: return {5, {Number, Number, Number}};
    default: return {};
  }
}

bool check_reflected_result(const Context& context, Operand argument, uint32_t instruction, std::string_view words) {
  const ExtendedResult result = context.model.extended_result(argument.id());
  const Id import = Extended{argument.inst}.set().id();
  if (!result && context.model.definition(argument.id()).is(trait::extended)) return true;  // in another function
  if (!result || !is_clspv_reflection(result.set()) || result.number() != instruction) {
    report_wrong_argument(context, argument, words);
    return false;
  }
  if (result.import() == import) return true;
  context
      .report(reflection_from_other_import, argument, "{} comes from the import {}, but this instruction from {}",
              context.name(argument.id()), context.name(result.import()), context.name(import))
      .note_definition(argument.id(), "defined here");
  return false;
}

bool check_reflected_argument(const Context& context, Operand argument, Reflected wanted) {
  const auto need = [&](bool holds, std::string_view words) {
    if (!holds) report_wrong_argument(context, argument, words);
    return holds;
  };
  const Op op = context.model.definition(argument.id()).op();
  switch (wanted) {
    case Reflected::Function: return need(op == Op::Function, "an OpFunction");
    case Reflected::Kernel:
      return check_reflected_result(context, argument, NonSemanticClspvReflectionKernel, "a Kernel");
    case Reflected::Info:
      // spirv-val looks at it only where no extra operand follows.
      return argument.position + 1 < argument.inst.operand_count() ||
             check_reflected_result(context, argument, NonSemanticClspvReflectionArgumentInfo, "an ArgumentInfo");
    case Reflected::Text: return need(op == Op::String, "an OpString");
    case Reflected::Number:
      return need(unsigned_constant(context.model, argument.id()).has_value(), "a 32-bit unsigned OpConstant");
    default: return true;
  }
}

void check_reflection(const Context& context, Inst inst) {
  constexpr uint32_t version_with_kernel_details = 5;
  if (!is_clspv_reflection(inst.set()) || context.facts.fidelity != Fidelity::Exact) return;
  const Entry* entry = Extended{inst}.entry();
  if (!entry || !check_void_result(context, inst)) return;
  const ReflectionRow row = reflection_row(entry->number);
  if (row.since > 1 && !check_set_version(context, Extended{inst}.instruction(), entry->name, row.since)) return;
  if (const Operand details = extended_argument(inst, 2);
      details && entry->number == NonSemanticClspvReflectionKernel &&
      !check_set_version(context, details, "this operand of Kernel", version_with_kernel_details))
    return;
  // Only the sizes of PrintfInfo repeat.
  const size_t last = entry->number == NonSemanticClspvReflectionPrintfInfo ? 2 : SIZE_MAX;
  for (const Operand argument : Extended{inst}.arguments()) {
    const size_t place = std::min<size_t>(argument.position - Extended::first_argument, last);
    if (place == row.arguments.size() || !check_reflected_argument(context, argument, row.arguments.at(place))) return;
  }
}

// What the entry points say of one function.
struct KernelEntries {
  std::set<std::string> names;
  Inst other_stage;
};

void check_kernel(const ModuleContext& context, Inst kernel, const std::map<Id, KernelEntries>& entries) {
  const Operand function = extended_argument(kernel, 0);
  const Operand name = extended_argument(kernel, 1);
  const Definition& text = context.module.definition(name.id());
  if (context.module.definition(function.id()).op != Op::Function || text.op != Op::String || !text.inst().sound())
    return;
  const auto found = entries.find(function.id());
  if (found == entries.end() || found->second.other_stage) {
    Finding& finding =
        context.report(kernel_not_entry_point, function, "a Kernel describes a GLCompute entry point, but {} is {}",
                       text_of(function), found == entries.end() ? "no entry point" : "one of another stage");
    if (found != entries.end()) finding.note(EntryPoint{found->second.other_stage}.execution_model(), "declared here");
    finding.needs_every_id();
  } else if (!found->second.names.contains(text.inst().string(0))) {
    context
        .report(kernel_name_differs, name, "{} is \"{}\", but the entry point {} is named \"{}\"", text_of(name),
                text.inst().string(0), text_of(function), *found->second.names.begin())
        .note_definition(name.id(), "defined here");
  }
}

// Kernels mostly stand below the functions, where no check of a section sees the entry points.
void check_kernels(const ModuleContext& context) {
  const Section& declarations = *context.module.sections().front();
  if (!context.module.facts().is_whole()) return;
  bool is_imported = false;
  for (const Inst inst : declarations.code) {
    if (inst.op() == Op::MemoryModel) break;
    is_imported = is_imported || (inst.op() == Op::ExtInstImport && is_clspv_reflection(inst.set()));
  }
  if (!is_imported || declarations.has_faults()) return;
  std::map<Id, KernelEntries> entries;
  for (const auto& section : context.module.sections()) {
    if (section->is_function() && !(section->traits & trait::extended)) continue;
    for (const Inst inst : section->code) {
      if (const EntryPoint entry{inst}; inst.op() == Op::EntryPoint) {
        KernelEntries& known = entries[entry.function().id()];
        known.names.insert(entry.name().string());
        if (!names(entry.execution_model(), spv::ExecutionModel::GLCompute)) known.other_stage = inst;
      } else if (inst.is(trait::extended) && inst.sound() && is_clspv_reflection(inst.set()) &&
                 names(Extended{inst}.instruction(), NonSemanticClspvReflectionKernel)) {
        check_kernel(context, inst, entries);
      }
    }
  }
}

}  // namespace

extern const Topic reflection_topic{.instruction = {on(trait::extended, check_reflection)}, .module = {check_kernels}};

}  // namespace spvflow
