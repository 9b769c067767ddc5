#include "rules/fixes/phis.h"

#include <fmt/format.h>

#include "rules/fixes/edges.h"

namespace spvflow {
namespace {

// A repeated parent with a missing one: either pair may be the one that names the wrong block.
std::optional<size_t> earlier_twin(const Mismatch& mismatch) {
  if (mismatch.surplus.size() != 1 || mismatch.missing.size() != 1) return std::nullopt;
  for (size_t pair = 1; pair < mismatch.surplus[0]; pair += 2)
    if (mismatch.phi.id(pair + 1) == mismatch.phi.id(mismatch.surplus[0] + 1)) return pair;
  return std::nullopt;
}

// Nothing reaches the phi's block, yet the phi expects this reachable one to: its branch is the likelier slip.
BlockId strayed_parent(const Function& function, const Mismatch& mismatch) {
  if (function.flow().reachable(function.block_of(mismatch.phi))) return {};
  for (const size_t pair : mismatch.surplus)
    if (const BlockId parent = function.labelled(mismatch.phi.id(pair + 1));
        parent && function.flow().reachable(parent))
      return parent;
  return {};
}

void offer_mended(Fixer& fixer, const std::vector<Mismatch>& alike, bool reuse_values) {
  const Function& function = fixer.function();
  const Mismatch& first = alike[0];
  if (!function.module().definition(first.phi.type())) return;
  const size_t corrected = reuse_values ? std::min(first.surplus.size(), first.missing.size()) : 0;
  std::string title = "Turn the pair round";
  if (!first.surplus.empty())
    title = fmt::format("Drop the pair for {}", function.name(first.phi.id(first.surplus[0] + 1)));
  if (!first.missing.empty())
    title = fmt::format("Add an undefined value for {}", function.names(first.missing, ", ", 4));
  if (corrected > 0)
    title = fmt::format("Use {} as the parent of {}", function.name(first.missing[0]),
                        function.name(first.phi.id(first.surplus[0])));
  // Nothing is guessed where the added pairs are never taken, and a dropped repeat says what its twin says.
  const auto conflicts = [&](const Mismatch& mismatch) {
    return std::ranges::any_of(mismatch.surplus, [&](size_t pair) {
      const BlockId parent = function.labelled(mismatch.phi.id(pair + 1));
      if (!parent || !function.flow().branches(parent, function.block_of(mismatch.phi))) return false;
      const size_t kept = pair_of(function, mismatch.phi, parent).value_or(pair);
      return kept == pair || mismatch.phi.id(kept) != mismatch.phi.id(pair);
    });
  };
  const bool guesses =
      corrected > 0 || strayed_parent(function, first) ||
      std::ranges::any_of(first.missing, [&](BlockId parent) { return function.flow().reachable(parent); }) ||
      std::ranges::any_of(alike, conflicts);
  Patch& patch = fixer.offer(title, guesses ? Safety::Unsafe : Safety::Safe);
  for (const auto& [phi, reversed, surplus, missing] : alike) {
    for (const size_t pair : reversed)
      if (std::ranges::count(surplus, pair) == 0)
        patch.replace(phi.operand_span(pair), function.name(phi.id(pair + 1)))
            .replace(phi.operand_span(pair + 1), function.name(phi.id(pair)));
    for (size_t i = 0; i < corrected; ++i) patch.replace(phi.operand_span(surplus[i] + 1), function.name(missing[i]));
    for (const size_t pair : std::span(surplus).subspan(corrected)) patch.remove_operands(phi, pair, 2);
    for (const BlockId parent : std::span(missing).subspan(corrected))
      if (function.module().definition(phi.type()))
        patch.append_operands(phi, patch.undef(phi.type()) + " " + function.name(parent));
  }
}

}  // namespace

void offer_pairs(Fixer& fixer, const std::vector<Mismatch>& alike) {
  const Function& function = fixer.function();
  if (const BlockId parent = strayed_parent(function, alike[0]);
      parent && function.flow().node(parent).exit <= Exit::Conditional)
    for (uint32_t slot = 0; slot < function.flow().targets(parent).size(); ++slot)
      offer_repair(fixer, {Repair::Kind::Retarget, parent, function.block_of(alike[0].phi), {}, slot});
  const std::optional<size_t> twin = alike.size() == 1 ? earlier_twin(alike[0]) : std::nullopt;
  // Pairs are usually written in the order of their blocks.
  const bool twin_first = twin && alike[0].missing[0] < function.labelled(alike[0].phi.id(*twin + 1));
  if (twin && !twin_first) offer_mended(fixer, alike, true);
  if (twin) {
    std::vector<Mismatch> other = alike;
    other[0].surplus[0] = *twin;
    offer_mended(fixer, other, true);
  }
  if (!twin || twin_first) offer_mended(fixer, alike, true);
  if (!alike[0].surplus.empty() && !alike[0].missing.empty()) offer_mended(fixer, alike, false);
}

void offer_phi_replacement(Fixer& fixer, Inst phi, Id only) {
  const std::string name = fixer.function().name(only);
  Patch& patch =
      fixer.offer(fmt::format("Replace {} with {}", fixer.function().name(phi.result()), name), Safety::Unsafe)
          .remove(phi);
  for (const Use& use : fixer.uses(phi.result())) {
    if (use.inst.is(trait::annotation) && use.operand == 0) {
      patch.remove(use.inst);
    } else if (use.inst != phi) {
      patch.replace(use.span(), name);
    }
  }
}

}  // namespace spvflow
