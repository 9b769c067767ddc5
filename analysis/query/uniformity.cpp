#include "analysis/query/uniformity.h"

#include <fmt/format.h>

#include "analysis/base/spelling.h"
#include "analysis/flow/divergence/explanation.h"
#include "analysis/query/invocations.h"

namespace spvflow {
namespace {

using divergence::Evidence;
using divergence::Fact;
using divergence::FactKind;
using divergence::Scope;
using divergence::Verdict;

constexpr std::string_view uniform_block = "Uniform: all invocations reach it together.";

std::string_view within(Scope scope) {
  if (scope == Scope::Quad) return "quad";
  return scope == Scope::Primitive ? "primitive" : "subgroup";
}

std::string between(const Verdict& verdict) {
  return fmt::format("between {}s", verdict.together ? within(*verdict.together) : "invocation");
}

// The chain for the narrowest scope in which it differs, since that is what the verdict speaks of.
std::vector<const Fact*> chain_for(Divergence& divergence, divergence::Subject subject, const Verdict& verdict) {
  return divergence.chain(subject, {verdict.narrowest(), verdict.evidence});
}

// "the branch in %entry, on %active"
std::string describe_decision(const Model& model, const Fact& branch) {
  return fmt::format("the branch in {}, on {}", model.name(branch.subject),
                     model.name(Terminator{branch.inst}.subject().id()));
}

std::string describe_control_dependence(const Function& function, BlockId block) {
  constexpr size_t most_listed = 8;
  const Flow& flow = function.flow();
  const PostDominators& after = flow.post_dominators();
  if (!after.contains(block)) return "";
  std::vector<std::string> branches;
  for (const BlockId from : flow.blocks()) {
    if (!flow.reachable(from) || (from != block && after.post_dominates(block, from))) continue;
    const auto targets = flow.targets(from);
    const auto leads_here = [&](BlockId target) { return after.post_dominates(block, target); };
    if (std::ranges::none_of(targets, leads_here) || std::ranges::all_of(targets, leads_here)) continue;
    const std::string subject = function.name(function.terminator(from).subject().id());
    branches.push_back(flow.node(from).exit == Exit::Conditional
                           ? fmt::format("{} (if {} is {})", function.name(from), subject, leads_here(targets[0]))
                           : fmt::format("{} (switch on {})", function.name(from), subject));
  }
  return "Control dependent on: " + (branches.empty() ? "no branch" : abridged_list(std::move(branches), most_listed));
}

std::string describe_arrival(Divergence& divergence, const Module& module, const Function& function, BlockId block) {
  const divergence::Subject subject = divergence.block(function.section(), block);
  const std::optional<Verdict> verdict = divergence.verdict(subject);
  if (!verdict) return std::string(uniform_block);
  const std::vector<const Fact*> chain = chain_for(divergence, subject, *verdict);
  const std::string source = describe_source(module, chain);
  if (verdict->evidence == Evidence::Unknown)
    return fmt::format("Not known to be uniform: that depends on {}.", source);
  std::string text = fmt::format(
      "{}: {} {}", verdict->evidence == Evidence::Certain ? "Divergent" : "Possibly divergent",
      verdict->together
          ? fmt::format("each {} stays together, but {}s", within(*verdict->together), within(*verdict->together))
          : "invocations",
      verdict->evidence == Evidence::Certain ? "part" : "may part");
  if (const Fact* branch = first_of(chain, FactKind::Branch))
    text += " at " + describe_decision(function.model(), *branch);
  return fmt::format("{}. That depends on {}.", text, source);
}

}  // namespace

std::vector<std::string> describe_block_uniformity(Reader& reader, const Function& function, BlockId block) {
  std::vector<std::string> lines;
  if (std::string branches = describe_control_dependence(function, block); !branches.empty())
    lines.push_back(std::move(branches));
  const Module& module = reader.document.module_of(function.section());
  if (!function.declaration()) return lines;
  const Invocations invocations(module, function.section());
  const Id label = function.block(block).label.result();
  lines.push_back(invocations.all_reach(label) ? std::string(uniform_block)
                                               : describe_arrival(reader.divergence(module), module, function, block));
  if (const std::string reaching = invocations.reaching(label); !reaching.empty())
    lines.push_back("Invocations: " + reaching);
  return lines;
}

std::string describe_uniformity(Reader& reader, const Module& module, Id value) {
  const Definition& definition = module.definition(value);
  if (!definition.reliable() || !definition.is_local()) return "";
  const Model model(module, definition.section());
  // Pointers are left out, since "uniform" would be taken to describe what they point to.
  if (const Type type = model.type_of(value); !type || type.is_void() || type.is_pointer()) return "";
  Divergence& divergence = reader.divergence(module);
  const std::optional<divergence::Subject> subject = divergence.value(definition.section(), value);
  if (!subject) return "";
  const std::optional<Verdict> verdict = divergence.verdict(*subject);
  if (!verdict) return "Uniform: the same for all invocations that compute it together.";
  const std::vector<const Fact*> chain = chain_for(divergence, *subject, *verdict);
  const std::string source = describe_source(module, chain);
  if (verdict->evidence == Evidence::Unknown) return fmt::format("Not known to be uniform: it depends on {}.", source);
  const Fact* branch = first_of(chain, FactKind::Branch);
  return fmt::format("{} {}{}: it depends on {}{}.", verdict->evidence == Evidence::Certain ? "Differs" : "May differ",
                     between(*verdict), verdict->together ? ", but not within one" : "",
                     branch ? describe_decision(model, *branch) + ", and so on " : "", source);
}

std::optional<DivergentBranch> describe_divergent_branch(Reader& reader, const Function& function, BlockId block) {
  if (!function.declaration() || function.flow().targets(block).size() < 2) return std::nullopt;
  const Module& module = reader.document.module_of(function.section());
  Divergence& divergence = reader.divergence(module);
  const divergence::Subject subject = divergence.branch(function.section(), block);
  const std::optional<Verdict> verdict = divergence.verdict(subject);
  if (!verdict || verdict->evidence == Evidence::Unknown) return std::nullopt;
  const bool is_certain = verdict->evidence == Evidence::Certain;
  return DivergentBranch{
      fmt::format("{}{}", is_certain ? "divergent" : "may diverge",
                  verdict->together ? fmt::format(" {}", between(*verdict)) : ""),
      fmt::format("{} {} {}: it depends on {}", function.name(function.terminator(block).subject().id()),
                  is_certain ? "differs" : "may differ", between(*verdict),
                  describe_source(module, chain_for(divergence, subject, *verdict)))};
}

}  // namespace spvflow
