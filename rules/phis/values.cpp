
#include "rules/core/counterexamples.h"
#include "rules/core/flow_fixes.h"
#include "rules/core/retyping.h"
#include "rules/core/topic.h"
#include "rules/phis/mismatch.h"

namespace spvflow {
namespace {

const Rule phi_type_mismatch{"phi-type-mismatch", Severity::Error, "An OpPhi value that does not have the result type.",
                             "A phi chooses among values; it converts none.", R"(
%entry = OpLabel
         OpBranch %next
 %next = OpLabel
    %x = OpPhi %int %cond %entry
         OpReturn)"};

const Rule bad_phi_type{
    "bad-phi-type", Severity::Error, "An OpPhi of void, an image, a sampler or a logical pointer.",
    "Pointers need a variable-pointers capability, and images and samplers BindlessTextureNV. Otherwise choose the loaded value or an index.",
    R"(
%entry = OpLabel
         OpBranch %next
 %next = OpLabel
    %p = OpPhi %private %out %entry
         OpReturn)"};

const Rule phi_value_not_dominating{
    "phi-value-not-dominating", Severity::Error, "An OpPhi value that may not exist when its parent ends.",
    "Every path to the parent block must pass the definition of the value paired with it.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge
 %then = OpLabel
  %sum = OpIAdd %int %n %one
         OpBranch %merge
%merge = OpLabel
    %x = OpPhi %int %sum %entry %one %then
         OpReturn)"};

const Rule redundant_phi{"redundant-phi", Severity::Hint, "An OpPhi whose reachable parents all bring the same value.",
                         "It chooses nothing, and its uses can name that value.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
    %x = OpPhi %int %n %entry %n %then
         OpStore %out %x
         OpReturn)"};

const DiagnosticCode phi_of_non_type{bad_phi_type, "not-a-type"};
const DiagnosticCode phi_of_void{bad_phi_type, "void"};
const DiagnosticCode phi_of_image{bad_phi_type, "image-or-sampler"};
const DiagnosticCode phi_of_pointer{bad_phi_type, "logical-pointer"};
const DiagnosticCode phi_value_of_other_type{phi_type_mismatch, "value"};
const DiagnosticCode phi_result_of_other_type{phi_type_mismatch, "result-type"};
const DiagnosticCode phi_of_non_value{phi_type_mismatch, "not-a-value"};

void offer_phi_replacement(Fixer& fixer, Inst phi, Id only) {
  const std::string name = fixer.function().name(only);
  Patch& patch =
      fixer.offer(fmt::format("Replace {} with {}", fixer.function().name(phi.result()), name), Safety::Unsafe)
          .remove(phi);
  for (Operand use : fixer.uses(phi.result())) {
    if (Annotation::is_target(use)) {
      patch.remove(use.inst);
    } else if (use.inst != phi) {
      patch.replace(Span(use), name);
    }
  }
}

// The code is null if a phi may have this type.
std::pair<const DiagnosticCode*, std::string_view> problem_with_phi_type(const Context& context, Type type) {
  const Facts& facts = context.facts;
  if (!type) return {&phi_of_non_type, "is not a type"};
  if (type.is_void()) return {&phi_of_void, "is void"};
  const bool opaque = type.op() == Op::TypeSampledImage || (facts.shader && type.is_image_or_sampler());
  if (opaque && !facts.bindless_textures && !facts.settings_in_doubt &&
      !context.target.options.before_hlsl_legalization)
    return {&phi_of_image,
            "is an image or sampler type, which needs the capability BindlessTextureNV, or --before-hlsl-legalization"};
  if (is_logical_pointer(context.model, type))
    return {&phi_of_pointer,
            "is a logical pointer, which needs the capability VariablePointers or VariablePointersStorageBuffer"};
  return {};
}

class PhiValueChecker : public Checker {
 public:
  explicit PhiValueChecker(const Context& context) : context_(context), counterexamples_(context) {}

  void visit(Inst inst) {
    const Phi phi{inst};
    const BlockId block = context_.block;
    if (context_.function.is_opaque() || !block || block == Graph::entry || context_.is_past_terminator(inst)) return;
    if (!context_.model.definition(phi.inst.type()).sound()) return;
    if (const auto [as, problem] = problem_with_phi_type(context_, context_.model.type(phi.inst.type())); as) {
      Finding& finding = context_.report(*as, result_type_of(phi.inst), "an OpPhi cannot have type {}: it {}",
                                         context_.name(phi.inst.type()), problem);
      if (const Id meant = type_of_all_values(context_.model, phi); meant && meant != phi.inst.type())
        blame_result_type(finding, phi.inst, {meant});
      return;
    }
    // Few phis are at fault, so their parents are compared only then.
    mismatch_.reset();
    has_value_of_other_type_ = false;
    bool values_hold = true;
    for (const Phi::Incoming pair : phi.incoming()) values_hold = check_value(pair, block) && values_hold;
    if (has_value_of_other_type_) check_result_type(phi);
    if (values_hold && context_.is_on(redundant_phi) && context_.is_well_formed()) check_redundancy(phi, block);
  }

 private:
  const Mismatch& mismatch(Inst phi, BlockId block) {
    return mismatch_ ? *mismatch_
                     : mismatch_.emplace(compare_parents(context_.function, context_.structure, {phi}, block));
  }

  bool is_at_hand(Id value, BlockId parent) const {
    return is_available(context_.function, context_.structure, value, parent);
  }

  // The pair whose value would serve this one's parent, and the other way round.
  std::optional<Phi::Incoming> swapped_with(Phi::Incoming pair, BlockId parent) const {
    constexpr size_t most_pairs = 64;  // the search is quadratic
    for (const Phi::Incoming other : Phi{pair.value.inst}.incoming() | std::views::take(most_pairs))
      if (const BlockId other_parent = context_.function.labelled(other.parent.id());
          other_parent && context_.flow.reachable(other_parent) && other.value.id() != pair.value.id() &&
          is_at_hand(pair.value.id(), other_parent) && is_at_hand(other.value.id(), parent))
        return other;
    return std::nullopt;
  }

  // Values that agree outvote the result type. Against a single value, the phi's uses decide: see types/definitions.h.
  void check_result_type(Phi phi) const {
    const Id meant = type_of_all_values(context_.model, phi);
    const auto is_other = [&](Phi::Incoming pair) { return pair.value.id() != phi.inst.result(); };
    if (!meant || std::ranges::count_if(phi.incoming(), is_other) < 2) return;
    blame_result_type(
        context_.report(phi_result_of_other_type, result_type_of(phi.inst),
                        "{} is given the type {}, but all its values have type {}", context_.name(phi.inst.result()),
                        context_.name(phi.inst.type()), context_.name(meant)),
        phi.inst, {meant});
  }

  // False if it is at fault.
  bool check_value(Phi::Incoming pair, BlockId block) {
    const Inst phi = pair.value.inst;
    const Id id = pair.value.id();
    const Defined value = context_.model.definition(id);
    if (!value.sound()) return true;
    if (const Id type = value.type_id(); type != phi.type()) {
      if (type && !context_.model.definition(type)) return true;
      has_value_of_other_type_ = true;
      const auto position = [](Phi::Incoming some) { return some.value.position; };
      if (std::ranges::binary_search(mismatch(phi, block).reversed, pair.value.position, {}, position)) return false;
      Finding& finding =
          context_
              .report(type ? phi_value_of_other_type : phi_of_non_value, pair.value,
                      "this OpPhi has type {}, but {} {}", context_.name(phi.type()), context_.name(id),
                      type ? "has type " + context_.name(type) : fmt::format("is an {}, not a value", name_of(value)))
              .note_definition(id, "defined here")
              .may_follow_from({Cause::Kind::Definition, phi.result()});
      if (value.op() == Op::Undef) offer_retyping(finding.once_for({Cause::Kind::TypeOfValue, id}), id, {phi.type()});
      return false;
    }
    const BlockId parent = context_.function.labelled(pair.parent.id());
    if (!parent || is_at_hand(id, parent) || context_.structure.is_branch_blamed(parent)) return true;
    if (!mismatch(phi, block).surplus.empty() || pair == swapped_) return false;
    // Under a repeated label, the message would name one block twice.
    if (context_.name(value.block()) == context_.name(parent)) return false;
    const std::optional<Phi::Incoming> partner = swapped_with(pair, parent);
    if (partner) swapped_ = partner;
    Finding& finding = context_.report(phi_value_not_dominating, pair.value,
                                       "{} is defined in {}, which does not always run before its parent {}",
                                       context_.name(id), context_.name(value.block()), context_.name(parent));
    counterexamples_.explain(finding.note_definition(id, "defined here"), parent, value.block());
    if (partner) finding.note(partner->value, "the values of these two pairs may be swapped");
    finding.fix([use = pair.value, partner](Fixer& fixer) {
      if (partner)
        fixer.offer(fmt::format("Swap {} and {}", text_of(use), text_of(partner->value)), Safety::Unsafe)
            .replace(use, std::string(text_of(partner->value)))
            .replace(partner->value, std::string(text_of(use)));
      offer_phi_at_join(fixer, use.id(), std::array{use});
    });
    return false;
  }

  void check_redundancy(Phi phi, BlockId block) {
    Id only;
    for (const Phi::Incoming pair : phi.incoming()) {
      const BlockId parent = context_.function.labelled(pair.parent.id());
      if (!parent) return;
      if (!context_.flow.reachable(parent) || pair.value.id() == phi.inst.result()) continue;
      if (only && only != pair.value.id()) return;
      only = pair.value.id();
    }
    if (!only || !context_.model.definition(only) || !mismatch(phi.inst, block).empty()) return;
    context_
        .report(redundant_phi, head_span(phi.inst), "{} is always {}", context_.name(phi.inst.result()),
                context_.name(only))
        .fix([phi, only](Fixer& fixer) { offer_phi_replacement(fixer, phi.inst, only); });
  }

  const Context& context_;
  Counterexamples counterexamples_;
  bool has_value_of_other_type_ = false;  // of the phi in hand, as is the next
  std::optional<Mismatch> mismatch_;
  std::optional<Phi::Incoming> swapped_;  // reported with an earlier pair
};

}  // namespace

extern const Topic phi_values_topic{
    .rules = {&phi_type_mismatch, &bad_phi_type, &phi_value_not_dominating, &redundant_phi},
    .instruction = {on<PhiValueChecker, Needs::SoundText>({Op::Phi}).only(has_phis)}};

}  // namespace spvflow
