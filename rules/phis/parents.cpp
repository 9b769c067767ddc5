
#include "analysis/rewrite/evident_values.h"
#include "rules/core/flow_fixes.h"
#include "rules/core/topic.h"
#include "rules/phis/mismatch.h"
#include "rules/phis/strayed_branches.h"

namespace spvflow {
namespace {

const Rule phi_parent_mismatch{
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

const DiagnosticCode phi_parent_repeated{phi_parent_mismatch, "repeated"};
const DiagnosticCode phi_parent_stale{phi_parent_mismatch, "stale"};
const DiagnosticCode phi_parent_not_a_block{phi_parent_mismatch, "not-a-block"};
const DiagnosticCode phi_pair_reversed{phi_parent_mismatch, "reversed"};
const DiagnosticCode branch_strays_from_phi{phi_parent_mismatch, "wrong-branch-target"};
const DiagnosticCode phi_parent_missing{phi_parent_mismatch, "missing"};

// A repeated parent with a missing one: either pair may be the one that names the wrong block.
std::optional<Phi::Incoming> earlier_twin(const Mismatch& mismatch) {
  if (mismatch.surplus.size() != 1 || mismatch.missing.size() != 1) return std::nullopt;
  for (const Phi::Incoming pair : mismatch.phi.incoming()) {
    if (pair == mismatch.surplus[0]) break;
    if (pair.parent.id() == mismatch.surplus[0].parent.id()) return pair;
  }
  return std::nullopt;
}

// Nothing reaches the phi's block, yet the phi expects this reachable one to: its branch is the likelier slip.
BlockId strayed_parent(const Function& function, const Mismatch& mismatch) {
  if (function.flow().reachable(function.block_of(mismatch.phi.inst))) return {};
  for (const Phi::Incoming pair : mismatch.surplus)
    if (const BlockId parent = function.labelled(pair.parent.id()); parent && function.flow().reachable(parent))
      return parent;
  return {};
}

// Whether dropping a repeated pair chooses between two values.
bool drops_another_value(const Function& function, const Mismatch& mismatch) {
  return std::ranges::any_of(mismatch.surplus, [&](Phi::Incoming pair) {
    const BlockId parent = function.labelled(pair.parent.id());
    if (!parent || !function.flow().branches(parent, function.block_of(mismatch.phi.inst))) return false;
    const Phi::Incoming kept = function.pair_for(mismatch.phi, parent).value_or(pair);
    return kept == pair || kept.value.id() != pair.value.id();
  });
}

enum class Surplus : uint8_t { Dropped, GivenToMissing };

// For each of `parents`, the value of each phi; none where it is not evident.
std::vector<std::vector<Id>> values_from(Fixer& fixer, const std::vector<Mismatch>& alike,
                                         std::span<const BlockId> parents) {
  constexpr size_t most_searched = 8;  // with more pairs lost than this, it is no slip
  std::vector<Phi> phis;
  for (const Mismatch& mismatch : alike) phis.push_back(mismatch.phi);
  std::vector<std::vector<Id>> values;
  for (const BlockId parent : parents.first(parents.size() <= most_searched ? parents.size() : 0))
    values.push_back(evident_phi_values(fixer.editor(), fixer.function(), phis, parent));
  return values;
}

std::string title_for_added(const Function& function, std::span<const BlockId> parents,
                            const std::vector<std::vector<Id>>& values) {
  const std::string names = function.names(parents, ", ", 4);
  if (std::ranges::none_of(parents, [&](BlockId parent) { return function.flow().reachable(parent); }))
    return fmt::format("Add an undefined value for {}, which never runs", names);
  const auto is_whole = [](const std::vector<Id>& some) { return std::ranges::count(some, Id()) == 0; };
  if (values.empty() || !std::ranges::all_of(values, is_whole))
    return fmt::format("Add OpUndef for {}; the value is still to be filled in", names);
  return fmt::format("Add {} as the value from {}", function.name(values[0][0]), names);
}

void offer_mended(Fixer& fixer, const std::vector<Mismatch>& alike, Surplus surplus_is) {
  const Function& function = fixer.function();
  const Mismatch& first = alike[0];
  if (!function.model().definition(first.phi.inst.type())) return;
  const size_t corrected = surplus_is == Surplus::Dropped ? 0 : std::min(first.surplus.size(), first.missing.size());
  std::string title = "Turn the pair round";
  if (!first.surplus.empty()) title = fmt::format("Drop the pair for {}", text_of(first.surplus[0].parent));
  const auto added = std::span(first.missing).subspan(corrected);
  const std::vector<std::vector<Id>> values = values_from(fixer, alike, added);
  if (!added.empty()) title = title_for_added(function, added, values);
  if (corrected > 0)
    title = fmt::format("Use {} as the parent of {}", function.name(first.missing[0]), text_of(first.surplus[0].value));

  // Nothing is guessed where the added pairs are never taken, and a dropped repeat says what its twin says.
  const bool guesses =
      corrected > 0 || strayed_parent(function, first) ||
      std::ranges::any_of(first.missing, [&](BlockId parent) { return function.flow().reachable(parent); }) ||
      std::ranges::any_of(alike, [&](const Mismatch& mismatch) { return drops_another_value(function, mismatch); });
  Patch& patch = fixer.offer(title, guesses ? Safety::Unsafe : Safety::Safe);
  for (size_t index = 0; index < alike.size(); ++index) {
    const auto& [phi, reversed, surplus, missing] = alike[index];
    for (const Phi::Incoming pair : reversed)
      if (std::ranges::count(surplus, pair) == 0)
        patch.replace(pair.value, std::string(text_of(pair.parent)))
            .replace(pair.parent, std::string(text_of(pair.value)));
    for (size_t i = 0; i < corrected; ++i) patch.replace(surplus[i].parent, function.name(missing[i]));
    for (const Phi::Incoming pair : std::span(surplus).subspan(corrected)) patch.remove(pair);
    std::vector<std::string> pairs;
    for (size_t i = 0; i < added.size() && function.model().definition(phi.inst.type()); ++i) {
      const Id value = values.empty() ? Id() : values[i][index];
      pairs.push_back((value ? function.name(value) : patch.undef(phi.inst.type())) + " " + function.name(added[i]));
    }
    if (!pairs.empty()) patch.append_operands(phi.inst, fmt::format("{}", fmt::join(pairs, " ")));
  }
}

// Mends phis of one block that all differ from its predecessors in the same way.
void offer_pairs(Fixer& fixer, std::span<const Phi> phis, BlockId block) {
  const Function& function = fixer.function();
  // The pairs to write may be far more than the file holds, so the rest of the phis wait for another pass.
  constexpr size_t most_pairs = 250'000;
  std::vector<Mismatch> alike;
  for (size_t pairs = 0; pairs < most_pairs && alike.size() < phis.size();)
    pairs += alike.emplace_back(compare_parents(function, fixer.structure(), phis[alike.size()], block)).missing.size();
  if (const BlockId parent = strayed_parent(function, alike[0]);
      parent && function.flow().node(parent).ends_in_branch() && function.flow().node(parent).exit != Exit::Switch) {
    for (uint32_t slot = 0; slot < function.flow().targets(parent).size(); ++slot)
      offer_repair(fixer, {Repair::Kind::Retarget, parent, block, {}, slot});
    // Dropping the pair would hide that the block was cut off.
    if (function.flow().predecessors(block).empty()) return;
  }
  const std::optional<Phi::Incoming> twin = alike.size() == 1 ? earlier_twin(alike[0]) : std::nullopt;
  // Pairs are usually written in the order of their blocks.
  const bool twin_first = twin && alike[0].missing[0] < function.labelled(twin->parent.id());
  if (twin && !twin_first) offer_mended(fixer, alike, Surplus::GivenToMissing);
  if (twin) {
    std::vector<Mismatch> other = alike;
    other[0].surplus[0] = *twin;
    offer_mended(fixer, other, Surplus::GivenToMissing);
  }
  if (!twin || twin_first) offer_mended(fixer, alike, Surplus::GivenToMissing);
  if (!alike[0].surplus.empty() && !alike[0].missing.empty()) offer_mended(fixer, alike, Surplus::Dropped);
}

Finding& report_surplus(const Context& context, BlockId block, const Mismatch& mismatch) {
  const Function& function = context.function;
  const Flow& flow = context.structure.mended_flow();
  const Operand named = mismatch.surplus[0].parent;
  const BlockId parent = function.labelled(named.id());
  const bool repeated = parent && flow.branches(parent, block);
  std::string problem = repeated ? "is listed twice; one pair serves all the edges from a block"
                                 : fmt::format("does not branch to {}", context.name(block));
  if (!parent) problem = "is not a block";
  const DiagnosticCode& of_block = repeated ? phi_parent_repeated : phi_parent_stale;
  Finding& finding =
      context.report(parent ? of_block : phi_parent_not_a_block, named, "the parent {} {}", text_of(named), problem);
  if (!mismatch.missing.empty())
    finding.message += fmt::format("; there is no pair for {}", function.names(mismatch.missing, ", "));
  if (parent && flow.reachable(parent) && !flow.reachable(block))
    finding.message += fmt::format("; {} is unreachable, so perhaps it should", context.name(block));
  if (parent && !repeated && function.block(parent).terminator)
    finding.note(function.block(parent).terminator, context.name(parent) + " ends here");
  for (const Phi::Incoming pair : std::span(mismatch.surplus).subspan(1))
    finding.note(pair.parent, "this parent is stale or repeated too");
  return finding;
}

Finding& report_mismatch(const Context& context, BlockId block, const Mismatch& mismatch) {
  if (!mismatch.reversed.empty()) {
    const Phi::Incoming pair = mismatch.reversed[0];
    return context.report(phi_pair_reversed, Span(pair.value).through(pair.parent),
                          "this pair is reversed: the value {} comes first, then its parent {}", text_of(pair.parent),
                          text_of(pair.value));
  }
  if (!mismatch.surplus.empty()) return report_surplus(context, block, mismatch);
  return context.report(
      phi_parent_missing, mismatch.phi.inst, "{} has no value for {} {}; an OpPhi needs a pair for each",
      context.name(mismatch.phi.inst.result()), mismatch.missing.size() == 1 ? "the predecessor" : "the predecessors",
      context.function.names(mismatch.missing, ", "));
}

// A changed branch upsets every phi of the block in the same way, so they share one error.
struct Alike {
  BlockId block;
  Mismatch first;
  std::vector<Phi> phis;
};

Cause branch_of(const Function& function, BlockId block) {
  return {Cause::Kind::Definition, function.block(block).label.result()};
}

// The findings on the phis that the branch has upset follow from this one.
void report_strayed_branch(const Context& context, const Alike& alike, const StrayedBranch& strayed) {
  const Function& function = context.function;
  const Terminator branch = function.terminator(strayed.block);
  const std::string taken = strayed.slot ? std::string(text_of(branch.target(*strayed.slot)))
                                         : function.names(context.flow.distinct_targets(strayed.block), " or ", 4);
  Finding& finding = context.report(
      branch_strays_from_phi, strayed.slot ? Span(branch.target(*strayed.slot)) : Span(branch.inst),
      "this branch goes to {}, but an OpPhi of {} expects it to go there", taken, context.name(alike.block));
  finding.note(alike.first.surplus[0].parent, context.name(strayed.block) + " is listed as a parent here");
  if (strayed.unprepared)
    finding.note(head_span(strayed.unprepared), "this OpPhi has no value for " + context.name(strayed.block));
  finding.once_for(branch_of(function, strayed.block)).explains_earlier = true;
  finding.fix([strayed, phis = alike.phis, block = alike.block](Fixer& fixer) {
    if (strayed.unprepared && strayed.slot)
      return offer_repair(fixer, {Repair::Kind::Retarget, strayed.block, block, {}, *strayed.slot});
    offer_pairs(fixer, phis, block);
  });
}

void report_alike(const Context& context, Alike alike) {
  if (const std::optional<StrayedBranch> strayed =
          find_strayed_branch(context.function, context.structure, alike.first))
    report_strayed_branch(context, alike, *strayed);
  Finding& finding = report_mismatch(context, alike.block, alike.first);
  if (const BlockId parent = only_parent_at_fault(context.function, alike.first))
    finding.may_follow_from(branch_of(context.function, parent));
  for (const BlockId parent : alike.first.missing | std::views::take(Finding::most_notes))
    finding.note(context.function.edge_span({parent, alike.block}),
                 fmt::format("{} branches to {} here", context.name(parent), context.name(alike.block)));
  for (const Phi other : std::span(alike.phis).subspan(1))
    finding.note(head_span(other.inst), "this OpPhi has the same fault");
  finding.fix([phis = std::move(alike.phis), block = alike.block](Fixer& fixer) { offer_pairs(fixer, phis, block); });
}

class PhiParentChecker : public Checker {
 public:
  explicit PhiParentChecker(const Context& context) : context_(context) {}

  void visit(Inst inst) {
    const BlockId block = context_.block;
    if (context_.function.is_opaque() || !block || block == Graph::entry || context_.is_past_terminator(inst)) return;
    // A hole above it may start another block, and one just below may hold more pairs.
    if (const Inst hole = context_.structure.holes().first_in(block); hole && !inst.next().comes_before(hole)) return;
    Mismatch mismatch = compare_parents(context_.function, context_.structure, {inst}, block);
    if (mismatch.empty()) return;
    if (alike_ && (alike_->block != block || !mismatch.same_as(alike_->first))) finish();
    if (!alike_) alike_ = {block, std::move(mismatch), {}};
    alike_->phis.push_back({inst});
  }

  void finish() {
    if (alike_) report_alike(context_, std::move(*alike_));
    alike_.reset();
  }

 private:
  const Context& context_;
  std::optional<Alike> alike_;
};

}  // namespace

extern const Topic phi_parents_topic{.rules = {&phi_parent_mismatch},
                                     .instruction = {on<PhiParentChecker, Needs::SoundText>({Op::Phi}).only(has_phis)}};

}  // namespace spvflow
