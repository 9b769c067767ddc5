#include "rules/engine/structurizing.h"

#include <fmt/format.h>

#include "analysis/base/cancellation.h"
#include "analysis/base/spelling.h"
#include "analysis/flow/holes.h"
#include "analysis/flow/strays.h"
#include "analysis/flow/violations.h"
#include "analysis/rewrite/case_order.h"
#include "analysis/rewrite/printer.h"
#include "analysis/rewrite/structurize/description.h"
#include "analysis/rewrite/structurize/structurizer.h"
#include "analysis/rewrite/variables.h"
#include "rules/engine/guesses.h"

namespace spvflow {
namespace {

// Empty if its blocks and branches are all known.
std::string why_unknown(const Function& function) {
  const Section& section = function.section();
  if (section.has_faults() || (section.traits & trait::plain_text)) return "it has a line that does not parse";
  if (Holes(function).any()) return "it has a hole, which may hold labels or branches";
  if (!function.is_readable()) return "it has raw words that may be labels or branches";
  if (code_before_first_label(function)) return "it does not start with a label";
  for (const BlockId block : function.blocks()) {
    const Node& node = function.flow().node(block);
    if (!function.block(block).terminator) return function.name(block) + " has no terminator";
    if (node.exit == Exit::Unknown || node.merge_unknown)
      return fmt::format("a label in {} is unresolved or defined twice", function.name(block));
    if (code_after_terminator(function, block)) return "code follows the terminator of " + function.name(block);
  }
  return "";
}

// Without a value for each edge, there is no saying what the function computes.
std::string why_phis_are_unknown(const Function& function) {
  for (const auto& [phi, block] : function.phis()) {
    std::vector<BlockId> parents;
    for (const Phi::Incoming pair : phi.incoming()) parents.push_back(function.labelled(pair.parent.id()));
    std::ranges::sort(parents);
    if (!std::ranges::equal(parents, function.flow().predecessors(block)))
      return fmt::format("the parents of {} are not the predecessors of {}", function.name(phi.inst.result()),
                         function.name(block));
  }
  return "";
}

// Nor without a value for each use: restoring SSA would quietly put OpUndef there.
std::string why_uses_are_unknown(const Function& function) {
  const Flow& flow = function.flow();
  std::string why;
  const auto check = [&](Operand use, BlockId block) {
    const Defined definition = function.model().definition(use.id());
    if (why.empty() && flow.reachable(block) && definition.block() && definition.op() != Op::Label &&
        !flow.dominators().dominates(definition.block(), block))
      why = fmt::format("{} is used in {}, which its definition does not dominate", text_of(use), function.name(block));
  };
  for (const auto& [phi, block] : function.phis())
    for (const Phi::Incoming pair : phi.incoming()) check(pair.value, function.labelled(pair.parent.id()));
  for (const BlockId block : function.blocks())
    for (const Inst inst : function.block(block).after_label())
      if (inst.op() != Op::Phi)
        for (const Operand use : operands_from(inst, 0)) check(use, block);
  return why;
}

StructureRules rules_for(const Function& function, const std::set<const Section*>& with_equal_targets,
                         const std::set<Id>& convergent) {
  const Facts& facts = function.model().facts();
  const bool reconverges = !facts.reconverging_entry_points.empty();
  return {.targets_must_differ =
              reconverges || facts.version.value_or(6) >= 6 || with_equal_targets.contains(&function.section()),
          .joins_must_be_declared = reconverges,
          .work = work_of_blocks(function, convergent)};
}

Restructuring draft_for(Fixer& fixer, const Section& section, const std::set<const Section*>& with_equal_targets,
                        const std::set<Id>& convergent, Extent extent) {
  Restructuring made;
  std::vector<Fix> fixes = fixer.fixes_in(section, [&](Fixer& /*same*/) {
    const Function& function = fixer.function();
    const Flow& flow = function.flow();
    made.refusal = why_unknown(function);
    if (made.refusal.empty()) made.refusal = why_phis_are_unknown(function);
    if (made.refusal.empty()) made.refusal = why_uses_are_unknown(function);
    if (made.refusal.empty() && !flow.predecessors(Graph::entry).empty())
      made.refusal = "its first block is branched to";
    if (made.refusal.empty() && !function.model().facts().shader)
      made.refusal = "it is a kernel's, and needs no structure";
    if (!made.refusal.empty()) return;
    const std::optional<Draft> draft = structurized(flow, rules_for(function, with_equal_targets, convergent));
    // Taking an author's own nest apart would change where every invocation reconverges.
    const bool own_nest_is_too_deep = std::ranges::any_of(
        flow.constructs(), [](const Construct& construct) { return construct.depth > max_nesting; });
    if (!draft || (draft->is_flattened && own_nest_is_too_deep)) {
      made.refusal = fmt::format("it would nest more than {} constructs deep", max_nesting);
      return;
    }
    if (!keeps_first_matches(function, *draft)) {
      made.refusal = "a switch lists one value twice, and putting its cases in order would change which one runs";
      return;
    }
    made.notes = reconvergence_notes(*draft, function, convergent);
    Patch& patch = fixer.offer(
        describe_draft(*draft, function) + (made.notes.empty() ? "" : "; check where it reconverges"), Safety::Unsafe);
    if (extent == Extent::Verified) print_whole(*draft, patch);
  });
  if (fixes.empty()) return made;
  made.fix = std::move(fixes[0]);
  made.fix->is_deferred = extent == Extent::TitleOnly;
  return made;
}

void refuse(Restructuring& made, std::string why) { made = {std::nullopt, std::move(why), {}}; }

using Place = std::pair<size_t, size_t>;  // a module, and a section of it

const Section& section_at(const Document& document, Place place) {
  return *document.modules()[place.first]->sections()[place.second];
}

class Command {
 public:
  Command(Linter& linter, const Section* only)
      : document_(linter.document()), settings_(linter.settings()), only_(only), verifier_(linter, only) {}

  Structurized run() {
    choose_functions();
    // A function that gets a first block and is then refused must lose it again.
    while (!wanted_.empty() && !is_cancelled() && !try_all()) {
    }
    std::ranges::stable_sort(result_.remarks, {}, &Structurized::Remark::offset);
    return std::move(result_);
  }

 private:
  enum class Kind : uint8_t { Note, Refusal };

  void remark(Place place, Kind kind, const std::string& text) {
    const Section& section = section_at(document_, place);
    const std::string name = Model(*document_.modules()[place.first], section).name(section.function_id());
    result_.remarks.push_back({document_.in_file(document_.range(section.first())).begin,
                               kind == Kind::Refusal ? fmt::format("{} is left as it is: {}", name, text)
                                                     : fmt::format("in {}, {}", name, text),
                               kind == Kind::Refusal});
  }

  void choose_functions() {
    result_.fixed.text = document_.file().whole();

    std::map<const Section*, bool> has_structural_error;
    for (const FixVerifier::Mark& mark : verifier_.marks())
      if (mark.severity == Severity::Error) has_structural_error[mark.section] |= mark.yields_to_structure;
    for (size_t i = 0; i < document_.modules().size(); ++i) {
      const Module& module = *document_.modules()[i];
      for (size_t j = 0; j < module.sections().size() && module.facts().shader; ++j) {
        const Section& section = *module.sections()[j];
        if (!section.is_function() || (only_ && only_ != &section)) continue;
        const Function function(module, section);
        const bool needs_it = has_structural_error.contains(&section) && has_structural_error[&section];
        // An undefined label may have been reported elsewhere, and raw words are no error.
        if (!has_structural_error.contains(&section) && (function.flow().complete() || function.is_opaque())) continue;
        if (const std::string why =
                document_.is_editable() ? why_unknown(function) : std::string(document_.why_read_only());
            !why.empty()) {
          remark({i, j}, Kind::Refusal, why);
        } else if (needs_it) {
          wanted_.insert({i, j});
        }
      }
    }
  }

  std::vector<Edit> first_blocks(std::set<Place>& given) const {
    Fixer fixer(document_);
    ChangeSet all;
    for (const Place& place : wanted_)
      for (const Fix& fix : fixer.fixes_in(section_at(document_, place), [](Fixer& own) {
             if (!own.function().flow().predecessors(Graph::entry).empty())
               add_first_block(own.offer("", Safety::Safe));
           }))
        if (document_.file_edits(edits_of(fix)) && all.add(fix.change)) given.insert(place);
    return document_.file_edits(all.edits()).value_or(std::vector<Edit>());
  }

  bool try_all() {
    std::set<Place> given_first_block;
    const std::vector<Edit> preparation = first_blocks(given_first_block);
    std::optional<Linted> changed;
    FixVerifier& verifier =
        preparation.empty() ? verifier_ : changed.emplace(document_, preparation, settings_).verifier;
    const Document* prepared = &verifier.document();
    Fixer fixer(*prepared);
    std::vector<const Section*> sections;
    for (const Place& place : wanted_) sections.push_back(&section_at(*prepared, place));
    std::map<const Section*, Restructuring> made = restructure(verifier, fixer, sections, Extent::Verified);

    bool must_undo = false;
    std::erase_if(wanted_, [&](const Place& place) {
      const Restructuring& own = made[&section_at(*prepared, place)];
      if (!own.fix) remark(place, Kind::Refusal, own.refusal);
      must_undo = must_undo || (!own.fix && given_first_block.contains(place));
      return !own.fix;
    });
    if (must_undo) return false;
    ChangeSet all;
    for (const Place& place : wanted_) {
      const Restructuring& own = made[&section_at(*prepared, place)];
      all.add(own.fix->change);
      for (const std::string& note : own.notes) remark(place, Kind::Note, note);
    }
    Fixed fixed{prepared->file().whole(), wanted_.size(), preparation};
    const std::vector<Edit> edits = prepared->file_edits(all.edits()).value_or(std::vector<Edit>());
    fixed.add(edits, edited(fixed.text, edits));
    result_.fixed = std::move(fixed);
    return true;
  }

  const Document& document_;
  const Settings& settings_;
  const Section* only_;
  FixVerifier verifier_;
  std::set<Place> wanted_;
  Structurized result_;
};

}  // namespace

std::map<const Section*, Restructuring> restructure(FixVerifier& verifier, Fixer& fixer,
                                                    std::span<const Section* const> functions, Extent extent) {
  std::set<const Section*> with_equal_targets;
  for (const FixVerifier::Mark& mark : verifier.marks())
    if (mark.needs_distinct_targets) with_equal_targets.insert(mark.section);
  std::map<const Section*, Restructuring> all;
  if (Guesses(verifier.document()).has_conflict()) {
    for (const Section* section : functions) refuse(all[section], "its file has an unresolved merge conflict");
    return all;
  }
  std::map<const Module*, std::vector<const Section*>> by_module;
  for (const Section* section : functions) by_module[&verifier.document().module_of(*section)].push_back(section);
  std::map<const Module*, std::set<Id>> convergent;
  for (const auto& [module, own] : by_module) convergent[module] = convergent_functions(*module, own);
  ChangeSet together;
  for (const Section* section : functions) {
    if (all.contains(section) || is_cancelled()) continue;
    const Module* module = &verifier.document().module_of(*section);

    Restructuring& made = all[section] = draft_for(fixer, *section, with_equal_targets, convergent[module], extent);
    if (made.fix && extent == Extent::Verified &&
        !(verifier.document().file_edits(edits_of(*made.fix)) && together.add(made.fix->change)))
      refuse(made,
             module->facts().fidelity == Fidelity::Partial
                 ? "it is in a piece of a module, and the change would cross a join or need a declaration outside it"
                 : "the change cannot be written in this file's own form");
  }
  if (extent == Extent::TitleOnly ||
      std::ranges::none_of(all, [](const auto& entry) { return entry.second.fix.has_value(); }))
    return all;

  std::optional<FixVerifier::Verdict> verdict = verifier.attempt(together.edits());
  for (auto& [section, made] : all) {
    if (!made.fix) continue;
    if (!verdict) {
      refuse(made, "the file would grow past its limit");
    } else if (const FixVerifier::Tally& tally = verdict->tallies[section];
               tally.new_errors + tally.structural_errors > 0) {
      refuse(made, "errors would remain or come to light; see `spvflow check`");
    }
  }
  return all;
}

Structurized structurize(const Document& document, const Settings& settings) {
  // The document may have a linter already.
  Linted copy(document, {}, settings);
  return Command(copy.linter, nullptr).run();
}

Structurized structurize(Linter& linter, const Section& function) { return Command(linter, &function).run(); }

}  // namespace spvflow
