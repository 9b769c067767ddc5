// The universal limits on declarations, variables, indexes and ids.

#include <unordered_map>

#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule limit_exceeded{
    "limit-exceeded", Severity::Error,
    "More members, parameters, variables, indexes or ids than every consumer must take.",
    "The specification gives limits that all implementations support. If yours supports more, raise the limit with the option that the message names.",
    R"(
; With --target-env spv1.0 --max-struct-members 1
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
 %int = OpTypeInt 32 1
%pair = OpTypeStruct %int %int)"};

const DiagnosticCode struct_member_limit{limit_exceeded, "struct-members"};
const DiagnosticCode struct_depth_limit{limit_exceeded, "struct-depth"};
const DiagnosticCode function_parameter_limit{limit_exceeded, "function-parameters"};
const DiagnosticCode global_variable_limit{limit_exceeded, "global-variables"};
const DiagnosticCode local_variable_limit{limit_exceeded, "local-variables"};
const DiagnosticCode chain_index_limit{limit_exceeded, "chain-indexes"};
const DiagnosticCode id_bound_limit{limit_exceeded, "id-bound"};

class DeclarationLimits : public Checker {
 public:
  explicit DeclarationLimits(const Context& context) : context_(context), limits_(context.target.options) {}

  void visit(Inst inst) {
    if (inst.op() == Op::TypeStruct) return check_struct(inst);
    if (const uint32_t count = inst.operand_count() - 1; count > limits_.max_function_args)
      context_.report(function_parameter_limit, head_span(inst),
                      "{} has {} parameters; the limit is {} (--max-function-args)", context_.name(inst.result()),
                      count, limits_.max_function_args);
  }

 private:
  void check_struct(Inst inst) {
    if (inst.operand_count() > limits_.max_struct_members)
      context_.report(struct_member_limit, head_span(inst), "{} has {} members; the limit is {} (--max-struct-members)",
                      context_.name(inst.result()), inst.operand_count(), limits_.max_struct_members);
    uint32_t inner = 0;
    for (const Id member : inst.used_ids()) {
      if (context_.model.type(member).op() != Op::TypeStruct) continue;
      const auto found = depths_.find(member.value);
      inner = std::max(inner, found == depths_.end() ? 1 : found->second);
    }
    if (inner > 0) depths_[inst.result().value] = inner + 1;
    if (inner == limits_.max_struct_depth)
      context_.report(struct_depth_limit, head_span(inst),
                      "{} nests structs {} deep; the limit is {} (--max-struct-depth)", context_.name(inst.result()),
                      inner + 1, inner);
  }

  const Context& context_;
  const ValidatorOptions& limits_;
  std::unordered_map<uint32_t, uint32_t> depths_;  // of the structs that hold others
};

bool declares_types(const Context& context) {
  return !context.section.is_function() && (context.section.traits & trait::type) != 0;
}

// `Others` counts the operands before the first index.
template <uint32_t Others>
void check_chain_length(const Context& context, Inst inst) {
  if (const uint32_t most = context.target.options.max_access_chain_indexes;
      inst.operand_count() > uint64_t{Others} + most)
    context.report(
        chain_index_limit, Operand{inst, Others + most}, "{} has {}; the limit is {} (--max-access-chain-indexes)",
        context.name(inst.result()),
        inst.operand_count() == Others + 1 ? "1 index" : fmt::format("{} indexes", inst.operand_count() - Others),
        most);
}

void check_global_count(const DeclarationsContext& context) {
  const std::span<const Global> globals = context.declarations.globals;
  if (const uint32_t most = context.target.options.max_global_variables; globals.size() > most)
    context.report(global_variable_limit, head_span(globals[most].inst),
                   "the module has {} variables outside functions; the limit is {} (--max-global-variables)",
                   globals.size(), most);
}

// Only a module with more ids than a limit is counted through.
void check_module_counts(const ModuleContext& context) {
  const Module& module = context.module;
  const ValidatorOptions& limits = context.options;
  if (module.id_count() < std::min(limits.max_local_variables, limits.max_id_bound) &&
      module.stated_bound() <= limits.max_id_bound)
    return;
  size_t locals = 0;
  size_t bound = 1;
  Inst local_past_limit;
  Inst id_past_limit;
  const bool may_pass_bound = module.id_count() >= limits.max_id_bound;
  for (const auto& section : module.sections()) {
    // This runs after every edit, so it reads only the code that can add to a count near its limit.
    if (!may_pass_bound && !(section->is_function() && (section->traits & trait::variable))) continue;
    for (const Inst inst : section->code) {
      if (inst.result() && bound++ == limits.max_id_bound) id_past_limit = inst;
      if (section->is_function() && inst.is(trait::variable) && locals++ == limits.max_local_variables)
        local_past_limit = inst;
    }
  }
  if (local_past_limit)
    context.report(local_variable_limit, head_span(local_past_limit),
                   "the module has {} variables in functions; the limit is {} (--max-local-variables)", locals,
                   limits.max_local_variables);
  bound = std::max<size_t>(bound, module.stated_bound());
  if (const Inst at = id_past_limit ? id_past_limit : module.sections().front()->first();
      at && bound > limits.max_id_bound)
    context.report(id_bound_limit, head_span(at), "the module's id bound is {}; the limit is {} (--max-id-bound)",
                   bound, limits.max_id_bound);
}

}  // namespace

extern const Topic limits_topic{
    .rules = {&limit_exceeded},
    .instruction = {on<DeclarationLimits, Needs::SoundText>({Op::TypeStruct, Op::TypeFunction}).only(declares_types),
                    on({Op::AccessChain, Op::InBoundsAccessChain}, check_chain_length<2>, Needs::SoundText),
                    on({Op::PtrAccessChain, Op::InBoundsPtrAccessChain, Op::UntypedAccessChainKHR,
                        Op::UntypedInBoundsAccessChainKHR},
                       check_chain_length<3>, Needs::SoundText),
                    on({Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR}, check_chain_length<4>,
                       Needs::SoundText)},
    .module = {check_global_count, check_module_counts}};

}  // namespace spvflow
