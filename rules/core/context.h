#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/flow/function.h"
#include "rules/core/finding.h"

namespace spvflow {

// What the checks of one section share. They read other sections only through `definition`, which remembers what was
// asked for, misses included; the linter checks the section again when one of those definitions changes.
class Context {
 public:
  Context(const Section& checked, std::optional<MinorVersion> target_version)
      : section(checked),
        facts(checked.module.facts()),
        version(target_version ? target_version : facts.version),
        function(checked),
        flow(function.flow()) {}

  const Section& section;
  const Facts& facts;
  const std::optional<MinorVersion> version;
  const Function function;
  const Flow& flow;

  [[gnu::always_inline]] const Definition& definition(Id id) {
    const Definition& found = section.module.definition(id);
    if (id && (!found || &found.section() != &section) && std::exchange(recent_[id.value % recent_.size()], id) != id)
      looked_up.push_back(id);
    return found;
  }
  // The instruction that defines `id`, if conclusions may rest on it.
  Inst sound_definition(Id id) {
    const Definition& found = definition(id);
    return found.reliable() && found.inst().sound() ? found.inst() : Inst();
  }
  Inst type_of(Id value) {
    const Inst inst = sound_definition(value);
    return inst ? sound_definition(inst.type()) : Inst();
  }

  template <class Named>
  std::string name(Named named) const {
    return function.name(named);
  }

  template <class... Args>
  Finding& report(const Rule& rule, Span span, fmt::format_string<Args...> message, Args&&... args) {
    return findings.emplace_back(Finding{&rule, span, fmt::format(message, std::forward<Args>(args)...)});
  }

  // The flow once wrong branches are mended, so that their other symptoms go unreported.
  const Flow& mended_flow() const { return mended ? *mended : flow; }

  struct UndefinedUse {
    Id id;
    Inst inst;
    size_t operand;
    bool as_label;
  };

  // A label that branches name and nothing defines, for a check that has found where it belongs. It is then not
  // reported as undefined.
  std::optional<UndefinedUse> claim_lost_label() {
    const auto lost = std::ranges::find(undefined, true, &UndefinedUse::as_label);
    if (lost == undefined.end() || undefined.size() > 64) return std::nullopt;
    const UndefinedUse use = *lost;
    std::erase_if(undefined, [&](const UndefinedUse& other) { return other.id == use.id; });
    return use;
  }

  std::vector<Finding> findings;
  std::vector<Id> looked_up;
  // Left by earlier checks for later ones.
  std::vector<UndefinedUse> undefined;
  std::vector<Id> functions_named;
  std::optional<Flow> mended;
  std::set<BlockId> rerouted;  // blocks whose branch has been blamed
  bool structure_holds = true;
  size_t path_budget = 16 * function.size() + 4096;

 private:
  std::array<Id, 64> recent_;
};

}  // namespace spvflow
