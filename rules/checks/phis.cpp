#include <algorithm>

#include "rules/checks/checks.h"
#include "rules/fixes/edges.h"
#include "rules/fixes/phis.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::phi_parent_mismatch{
    "phi-parent-mismatch", Severity::Error, "An OpPhi whose parents are not the block's predecessors.",
    "A phi has exactly one pair, value then parent, for each block that branches to its own, reachable or not, however many edges that block has.",
    R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
    %x = OpPhi %int %one %then
         OpReturn)"};

const Rule rule::phi_type_mismatch{"phi-type-mismatch", Severity::Error,
                                   "An OpPhi value that does not have the result type.",
                                   "A phi chooses among values; it converts none.", R"(
%entry = OpLabel
         OpBranch %next
 %next = OpLabel
    %x = OpPhi %int %cond %entry
         OpReturn)"};

const Rule rule::bad_phi_type{
    "bad-phi-type", Severity::Error, "An OpPhi of void, an image, a sampler or a logical pointer.",
    "Pointers need a variable-pointers capability, and images and samplers BindlessTextureNV. Otherwise choose the loaded value or an index.",
    R"(
%entry = OpLabel
         OpBranch %next
 %next = OpLabel
    %p = OpPhi %private %out %entry
         OpReturn)"};

const Rule rule::phi_value_not_dominating{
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

const Rule rule::redundant_phi{"redundant-phi", Severity::Hint,
                               "An OpPhi whose reachable parents all bring the same value.",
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

namespace {

class PhiChecker {
 public:
  explicit PhiChecker(Context& context)
      : context_(context), function_(context.function), flow_(context.mended_flow()) {}

  void run() {
    std::vector<Mismatch> alike;
    for (const auto& [phi, block] : function_.phis()) {
      if (!phi.sound() || block == Graph::entry) continue;
      if (!alike.empty() && block != block_) report_parents(std::exchange(alike, {}));
      block_ = block;
      Mismatch mismatch = compare_parents(phi);
      const size_t findings_before = context_.findings.size();
      if (check_result_type(phi)) check_values(phi, mismatch);
      if (mismatch.empty()) {
        if (context_.findings.size() == findings_before && flow_.complete() && context_.structure_holds)
          check_redundancy(phi);
        continue;
      }
      // A changed branch upsets every phi of the block in the same way.
      if (!alike.empty() && !mismatch.same_as(alike[0])) report_parents(std::exchange(alike, {}));
      alike.push_back(std::move(mismatch));
    }
    if (!alike.empty()) report_parents(alike);
  }

 private:
  bool is_available(Id value, BlockId parent) {
    const Definition& definition = context_.definition(value);
    if (!definition.reliable() || !definition.block || &definition.section() != &context_.section ||
        !flow_.reachable(parent))
      return true;
    const Inst terminator = function_.block(definition.block).terminator;
    return flow_.dominators().dominates(definition.block, parent) ||
           (terminator && terminator.comes_before(definition.inst()));
  }

  Mismatch compare_parents(Inst phi) {
    Mismatch mismatch{phi};
    const auto parents = flow_.predecessors(block_);
    pair_for_.assign(parents.size(), 0);
    size_t unreadable = 0;
    for (size_t pair = 1; pair < phi.operands().size(); pair += 2) {
      BlockId parent = function_.labelled(phi.id(pair + 1));
      const Definition& named = context_.definition(phi.id(pair + 1));
      if (!parent && named.reliable() && function_.labelled(phi.id(pair))) {
        mismatch.reversed.push_back(pair);
        parent = function_.labelled(phi.id(pair));
      }
      const auto rank = static_cast<size_t>(std::ranges::lower_bound(parents, parent) - parents.begin());
      if (!named.reliable() || (!parent && (named.op == Op::Label || named.inst().damaged()))) {
        ++unreadable;  // reported as an id
      } else if (rank == parents.size() || parents[rank] != parent) {
        if (!parent || !is_in_doubt(parent)) mismatch.surplus.push_back(pair);
      } else if (pair_for_[rank] == 0) {
        pair_for_[rank] = pair;
      } else {
        // Of two pairs for one parent, the wrong one is that whose value cannot come from there.
        mismatch.surplus.push_back(
            is_available(phi.id(pair_for_[rank]), parent) ? pair : std::exchange(pair_for_[rank], pair));
      }
    }
    for (size_t rank = 0; rank < parents.size(); ++rank)
      if (pair_for_[rank] == 0 && !is_in_doubt(parents[rank])) mismatch.missing.push_back(parents[rank]);
    if (mismatch.missing.size() <= unreadable) mismatch.missing.clear();
    return mismatch;
  }

  bool is_in_doubt(BlockId parent) const {
    const Block& block = function_.block(parent);
    const bool hides_a_block =
        block.terminator && block.terminator.next() != block.stop && function_.last(parent).is(trait::terminator);
    return flow_.node(parent).exit == Exit::Unknown || context_.rerouted.contains(parent) || hides_a_block;
  }

  bool check_result_type(Inst phi) {
    const Inst type = context_.sound_definition(phi.type());
    if (!type) return false;
    const Facts& facts = context_.facts;
    const bool opaque = type.op() == Op::TypeSampledImage ||
                        (facts.shader && (type.op() == Op::TypeImage || type.op() == Op::TypeSampler));
    std::string_view problem;
    if (!type.is(trait::type)) problem = "is not a type";
    if (type.op() == Op::TypeVoid) problem = "is void";
    if (opaque && !facts.bindless_textures && !facts.has_raw_settings && !phi.chunk().is_listing)
      problem = "is an image or sampler type, which needs the capability BindlessTextureNV";
    if (is_forbidden_pointer(context_, type))
      problem = "is a logical pointer, which needs the capability VariablePointers or VariablePointersStorageBuffer";
    if (problem.empty()) return true;
    context_.report(rule::bad_phi_type, phi.operand_span(0), "an OpPhi cannot have type {}: it {}",
                    context_.name(phi.type()), problem);
    return false;
  }

  void check_values(Inst phi, const Mismatch& mismatch) {
    for (size_t pair = 1; pair < phi.operands().size(); pair += 2) {
      const Id id = phi.id(pair);
      const Inst value = context_.sound_definition(id);
      if (!value || std::ranges::binary_search(mismatch.reversed, pair)) continue;
      if (value.type() != phi.type()) {
        if (value.type() && !context_.definition(value.type())) continue;
        context_
            .report(rule::phi_type_mismatch, phi.operand_span(pair), "this OpPhi has type {}, but {} {}",
                    context_.name(phi.type()), context_.name(id),
                    value.type() ? "has type " + context_.name(value.type())
                                 : fmt::format("is an {}, not a value", name_of(value.op())))
            .note_definition(id, "defined here");
      } else if (const BlockId parent = function_.labelled(phi.id(pair + 1)); parent && mismatch.surplus.empty() &&
                                                                              !is_available(id, parent) &&
                                                                              !context_.rerouted.contains(parent)) {
        const BlockId home = context_.definition(id).block;
        Finding& finding = context_.report(rule::phi_value_not_dominating, phi.operand_span(pair),
                                           "{} is defined in {}, which does not always run before its parent {}",
                                           context_.name(id), context_.name(home), context_.name(parent));
        add_avoiding_path(context_, finding.note_definition(id, "defined here"), parent, home);
        finding.fix(
            [id, use = Use{phi, static_cast<uint32_t>(pair)}](Fixer& fixer) { offer_phi_at_join(fixer, id, {use}); });
      }
    }
  }

  void check_redundancy(Inst phi) {
    Id only;
    for (size_t pair = 1; pair < phi.operands().size(); pair += 2) {
      const BlockId parent = function_.labelled(phi.id(pair + 1));
      if (!parent) return;
      if (!flow_.reachable(parent) || phi.id(pair) == phi.result()) continue;
      if (only && only != phi.id(pair)) return;
      only = phi.id(pair);
    }
    if (!only || !context_.definition(only)) return;
    context_
        .report(rule::redundant_phi, phi.head_span(), "{} is always {}", context_.name(phi.result()),
                context_.name(only))
        .fix([phi, only](Fixer& fixer) { offer_phi_replacement(fixer, phi, only); });
  }

  Finding& report_surplus(const Mismatch& mismatch) {
    const Inst phi = mismatch.phi;
    const size_t operand = mismatch.surplus[0] + 1;
    const BlockId parent = function_.labelled(phi.id(operand));
    const bool repeated = parent && flow_.branches(parent, block_);
    std::string problem = repeated ? "is listed twice; one pair serves all the edges from a block"
                                   : fmt::format("does not branch to {}", context_.name(block_));
    if (!parent) problem = "is not a block";
    Finding& finding = context_.report(rule::phi_parent_mismatch, phi.operand_span(operand), "the parent {} {}",
                                       context_.name(phi.id(operand)), problem);
    if (!mismatch.missing.empty())
      finding.message += fmt::format("; there is no pair for {}", function_.names(mismatch.missing, ", "));
    if (parent && flow_.reachable(parent) && !flow_.reachable(block_))
      finding.message += fmt::format("; {} is unreachable, so perhaps it should", context_.name(block_));
    if (parent && !repeated && function_.block(parent).terminator)
      finding.note(function_.block(parent).terminator.span(), context_.name(parent) + " ends here");
    for (const size_t pair : std::span(mismatch.surplus).subspan(1))
      finding.note(phi.operand_span(pair + 1), "this parent is stale or repeated too");
    return finding;
  }

  void report_parents(const std::vector<Mismatch>& alike) {
    const Mismatch& first = alike[0];
    const Inst phi = first.phi;
    Finding* finding = nullptr;
    if (!first.reversed.empty()) {
      const size_t pair = first.reversed[0];
      finding = &context_.report(rule::phi_parent_mismatch, phi.operand_span(pair).through(phi.operand_span(pair + 1)),
                                 "this pair is reversed: the value {} comes first, then its parent {}",
                                 context_.name(phi.id(pair + 1)), context_.name(phi.id(pair)));
    } else if (!first.surplus.empty()) {
      finding = &report_surplus(first);
    } else {
      finding = &context_.report(
          rule::phi_parent_mismatch, phi.span(), "{} has no value for {} {}; an OpPhi needs a pair for each",
          context_.name(phi.result()), first.missing.size() == 1 ? "the predecessor" : "the predecessors",
          function_.names(first.missing, ", "));
    }
    for (const BlockId parent : std::span(first.missing).first(std::min(first.missing.size(), Finding::most_notes)))
      finding->note(function_.edge_span({parent, block_}),
                    fmt::format("{} branches to {} here", context_.name(parent), context_.name(block_)));
    for (const Mismatch& other : std::span(alike).subspan(1))
      finding->note(other.phi.head_span(), "this OpPhi has the same fault");
    finding->fix([alike](Fixer& fixer) { offer_pairs(fixer, alike); });
  }

  Context& context_;
  const Function& function_;
  const Flow& flow_;
  BlockId block_;
  std::vector<size_t> pair_for_;  // by a predecessor's rank; 0 for none
};

}  // namespace

void check_phis(Context& context) {
  if (!context.function.is_opaque()) PhiChecker(context).run();
}

}  // namespace spvflow
