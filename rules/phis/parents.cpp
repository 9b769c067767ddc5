
#include "rules/core/flow_fixes.h"
#include "rules/core/topic.h"
#include "rules/phis/mismatch.h"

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

void offer_mended(Fixer& fixer, const std::vector<Mismatch>& alike, Surplus surplus_is) {
  const Function& function = fixer.function();
  const Mismatch& first = alike[0];
  if (!function.model().definition(first.phi.inst.type())) return;
  const size_t corrected = surplus_is == Surplus::Dropped ? 0 : std::min(first.surplus.size(), first.missing.size());
  std::string title = "Turn the pair round";
  if (!first.surplus.empty()) title = fmt::format("Drop the pair for {}", first.surplus[0].parent.text());
  if (!first.missing.empty())
    title = fmt::format("Add an undefined value for {}", function.names(first.missing, ", ", 4));
  if (corrected > 0)
    title = fmt::format("Use {} as the parent of {}", function.name(first.missing[0]), first.surplus[0].value.text());

  // Nothing is guessed where the added pairs are never taken, and a dropped repeat says what its twin says.
  const bool guesses =
      corrected > 0 || strayed_parent(function, first) ||
      std::ranges::any_of(first.missing, [&](BlockId parent) { return function.flow().reachable(parent); }) ||
      std::ranges::any_of(alike, [&](const Mismatch& mismatch) { return drops_another_value(function, mismatch); });
  Patch& patch = fixer.offer(title, guesses ? Safety::Unsafe : Safety::Safe);
  for (const auto& [phi, reversed, surplus, missing] : alike) {
    for (const Phi::Incoming pair : reversed)
      if (std::ranges::count(surplus, pair) == 0)
        patch.replace(pair.value, std::string(pair.parent.text())).replace(pair.parent, std::string(pair.value.text()));
    for (size_t i = 0; i < corrected; ++i) patch.replace(surplus[i].parent, function.name(missing[i]));
    for (const Phi::Incoming pair : std::span(surplus).subspan(corrected)) patch.remove(pair);
    for (const BlockId parent : std::span(missing).subspan(corrected))
      if (function.model().definition(phi.inst.type()))
        patch.append_operands(phi.inst, patch.undef(phi.inst.type()) + " " + function.name(parent));
  }
}

// Mends phis of one block that all differ from its predecessors in the same way.
void offer_pairs(Fixer& fixer, const std::vector<Mismatch>& alike) {
  const Function& function = fixer.function();
  if (const BlockId parent = strayed_parent(function, alike[0]);
      parent && function.flow().node(parent).ends_in_branch() && function.flow().node(parent).exit != Exit::Switch)
    for (uint32_t slot = 0; slot < function.flow().targets(parent).size(); ++slot)
      offer_repair(fixer, {Repair::Kind::Retarget, parent, function.block_of(alike[0].phi.inst), {}, slot});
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
  Finding& finding = context.report(phi_parent_mismatch, named.span(), "the parent {} {}", named.text(), problem);
  if (!mismatch.missing.empty())
    finding.message += fmt::format("; there is no pair for {}", function.names(mismatch.missing, ", "));
  if (parent && flow.reachable(parent) && !flow.reachable(block))
    finding.message += fmt::format("; {} is unreachable, so perhaps it should", context.name(block));
  if (parent && !repeated && function.block(parent).terminator)
    finding.note(function.block(parent).terminator.span(), context.name(parent) + " ends here");
  for (const Phi::Incoming pair : std::span(mismatch.surplus).subspan(1))
    finding.note(pair.parent.span(), "this parent is stale or repeated too");
  return finding;
}

Finding& report_mismatch(const Context& context, BlockId block, const Mismatch& mismatch) {
  if (!mismatch.reversed.empty()) {
    const Phi::Incoming pair = mismatch.reversed[0];
    return context.report(phi_parent_mismatch, pair.span(),
                          "this pair is reversed: the value {} comes first, then its parent {}", pair.parent.text(),
                          pair.value.text());
  }
  if (!mismatch.surplus.empty()) return report_surplus(context, block, mismatch);
  return context.report(
      phi_parent_mismatch, mismatch.phi.inst.span(), "{} has no value for {} {}; an OpPhi needs a pair for each",
      context.name(mismatch.phi.inst.result()), mismatch.missing.size() == 1 ? "the predecessor" : "the predecessors",
      context.function.names(mismatch.missing, ", "));
}

void report_alike(const Context& context, std::vector<Mismatch> alike) {
  if (alike.empty()) return;
  const BlockId block = context.function.block_of(alike[0].phi.inst);
  Finding& finding = report_mismatch(context, block, alike[0]);
  for (const BlockId parent : alike[0].missing | std::views::take(Finding::most_notes))
    finding.note(context.function.edge_span({parent, block}),
                 fmt::format("{} branches to {} here", context.name(parent), context.name(block)));
  for (const Mismatch& other : std::span(alike).subspan(1))
    finding.note(other.phi.inst.head_span(), "this OpPhi has the same fault");
  finding.fix([all = std::move(alike)](Fixer& fixer) { offer_pairs(fixer, all); });
}

void check_phi_parents(const Context& context) {
  if (context.function.is_opaque()) return;
  // A changed branch upsets every phi of the block in the same way.
  std::vector<Mismatch> alike;
  BlockId last;
  for (const auto& [phi, block] : context.function.phis()) {
    if (!phi.inst.sound() || block == Graph::entry) continue;
    Mismatch mismatch = compare_parents(context, phi, block);
    if (mismatch.empty()) continue;
    if (std::exchange(last, block) != block || !mismatch.same_as(alike[0]))
      report_alike(context, std::exchange(alike, {}));
    alike.push_back(std::move(mismatch));
  }
  report_alike(context, std::move(alike));
}

}  // namespace

extern const Topic phi_parents_topic{.rules = {&phi_parent_mismatch}, .check_section = check_phi_parents};

}  // namespace spvflow
