#include "rules/engine/fixing.h"

#include <algorithm>

#include "analysis/base/cancellation.h"
#include "rules/engine/structurizing.h"
#include "rules/engine/verified_fixes.h"

namespace spvflow {
namespace {

// A pass makes every repair that does not touch another, so real files need only a few.
constexpr size_t most_passes = 200;
// Small repairs that have not settled a function by then are working against each other.
constexpr size_t most_passes_before_structurizing = 12;

// A guess about a function rests on all of it, so it waits for the lines that cannot be read.
bool is_premature(const Fix& fix, const Section& section) {
  return fix.verification == Verification::Compare && section.is_function() && section.has_faults();
}

// The functions in which code that looks dead may only be cut off: by a slip, or by a guess at its repair.
class Doubts {
 public:
  void note(FixVerifier& verifier) {
    for (const FixVerifier::Mark& mark : verifier.marks()) {
      if (mark.severity != Severity::Error) continue;
      const auto [module, function] = key(verifier.document(), *mark.section);
      // An id that nothing defines is reported once, wherever else it is missed.
      pending_.insert({module, mark.is_undefined_id ? "" : function});
      if (mark.is_undefined_id) settled_.insert({module, ""});
    }
  }
  // A function's only error may still be mended by a deletion, so errors count from the next pass on.
  void end_pass() { settled_.merge(pending_); }

  bool cover(const Document& document, const Section& section) const {
    const Key own = key(document, section);
    return settled_.contains(own) || settled_.contains({own.first, ""});
  }

 private:
  using Key = std::pair<size_t, std::string>;

  static Key key(const Document& document, const Section& section) {
    const auto& modules = document.modules();
    const auto module = std::ranges::partition_point(
        modules, [&](const auto& some) { return some->last_chunk().index < section.chunks.front()->index; });
    return {module - modules.begin(), section.function_id() ? (*module)->ids().name(section.function_id()) : "%"};
  }

  std::set<Key> settled_;
  std::set<Key> pending_;
};

class Pass {
 public:
  Pass(Linted& linted, Safety boldest, Doubts& doubts)
      : document_(*linted.document), verifier_(linted.verifier), fixer_(document_), boldest_(boldest), doubts_(doubts) {
    const Severity least = std::max(Severity::Warning, linted.linter.settings().least_shown);
    std::ranges::copy_if(linted.linter.diagnostics(), std::back_inserter(wanted_),
                         [least](const Diagnostic& diagnostic) { return diagnostic.severity >= least; });
  }

  enum class Means : uint8_t { SmallRepairsFirst, StructurizingFirst };

  // Edits of the file.
  std::vector<Edit> run(Means means) {
    if (wanted_.empty()) return {};
    doubts_.note(verifier_);
    fixes_ = verified_small_fixes(verifier_, fixer_, wanted_, Severity::Warning, Wanted::BestAutomatic, was_cut_short);
    for (size_t i = 0; i < wanted_.size(); ++i)
      if (!fixes_[i].empty() && may_apply(fixes_[i][0], wanted_[i]) &&
          (means == Means::SmallRepairsFirst || boldest_ == Safety::Safe ||
           !wanted_[i].finding->cause(Cause::Kind::Structure)))
        chosen_[&wanted_[i].section()].push_back(i);
    const std::vector<Structuring> structurings =
        boldest_ == Safety::Safe ? std::vector<Structuring>() : structurize_where_needed();
    take_one_where_they_clash();
    ChangeSet all = gather();
    for (const auto& [change, errors] : structurings) count += all.add(change) ? errors : 0;
    doubts_.end_pass();
    return document_.file_edits(all.edits()).value_or(std::vector<Edit>());
  }

  size_t count = 0;
  bool was_cut_short = false;

 private:
  struct Structuring {
    Change change;
    size_t errors;
  };

  bool may_apply(const Fix& fix, const Diagnostic& diagnostic) const {
    const bool is_sure = fix.safety == Safety::Safe || !fix.caveat.empty();
    if (fix.deletes_code && (!is_sure || doubts_.cover(document_, diagnostic.section()))) return false;
    return fix.safety <= boldest_ && !is_premature(fix, diagnostic.section());
  }

  ChangeSet gather() {
    std::vector<size_t> in_order;
    for (const auto& [section, own] : chosen_) in_order.insert(in_order.end(), own.begin(), own.end());
    std::ranges::sort(in_order);
    ChangeSet all;
    count = 0;
    for (const size_t i : in_order) count += all.add(fixes_[i][0].change) ? 1 : 0;
    return all;
  }

  // Two fixes that each hold may not hold together.
  void take_one_where_they_clash() {
    if (std::ranges::all_of(chosen_, [](const auto& entry) { return entry.second.size() == 1; })) return;
    std::optional<FixVerifier::Verdict> verdict = verifier_.attempt(gather().edits());
    for (auto& [section, own] : chosen_) {
      // Errors that come to light are no clash, and with many guesses one a pass would take too long.
      constexpr size_t few = 8;
      const bool guesses =
          std::ranges::any_of(own, [&](size_t i) { return fixes_[i][0].verification != Verification::Confirm; });
      if (!verdict || (verdict->tallies[section].new_errors > 0 && (!guesses || own.size() <= few))) own.resize(1);
    }
  }

  // Repairs that are guessed one at a time could close a loop around the code that follows it.
  bool lacks_loop_structure(const Section& section, size_t errors) const {
    const Function function(document_.module_of(section), section);
    const Flow& flow = function.flow();
    return (errors > 1 || flow.constructs().empty()) &&
           std::ranges::any_of(flow.cycle_edges(), [&](Edge edge) { return !flow.node(edge.to).is_loop_header(); });
  }

  // A function that is structurized gets no small repair in this pass.
  std::vector<Structuring> structurize_where_needed() {
    std::vector<const Section*> sections;
    std::map<const Section*, size_t> errors;
    for (const Diagnostic& diagnostic : wanted_)
      if (diagnostic.finding->cause(Cause::Kind::Structure) && errors[&diagnostic.section()]++ == 0)
        sections.push_back(&diagnostic.section());
    std::erase_if(sections, [&](const Section* section) {
      return chosen_.contains(section) && !lacks_loop_structure(*section, errors[section]);
    });
    std::vector<Structuring> structurings;
    if (sections.empty()) return structurings;
    for (auto& [section, made] : restructure(verifier_, fixer_, sections, Extent::Verified))
      if (made.fix) {
        chosen_.erase(section);
        structurings.push_back({std::move(made.fix->change), errors[section]});
      }
    return structurings;
  }

  const Document& document_;
  FixVerifier& verifier_;
  Fixer fixer_;
  Safety boldest_;
  Doubts& doubts_;
  std::vector<Diagnostic> wanted_;
  std::vector<std::vector<Fix>> fixes_;
  std::map<const Section*, std::vector<size_t>> chosen_;
};

}  // namespace

void Fixed::add(std::span<const Edit> more, std::string result) {
  text = std::move(result);
  edits = composed(edits, more, text);
}

Fixed fix_all(const Document& document, const Settings& settings, Safety boldest) {
  Fixed fixed{document.file().whole()};
  Doubts doubts;
  std::unordered_set<size_t> seen;
  Pass::Means means = Pass::Means::SmallRepairsFirst;
  // A document has one linter, so even the first pass works on a copy.
  auto current = std::make_unique<Linted>(document, std::span<const Edit>(), settings);
  for (size_t passes = 0; passes < most_passes; ++passes) {
    const bool goes_round = !seen.insert(std::hash<std::string>{}(fixed.text)).second;
    if (goes_round && means == Pass::Means::StructurizingFirst) return fixed;
    if (goes_round || passes == most_passes_before_structurizing) means = Pass::Means::StructurizingFirst;
    std::vector<Edit> edits;
    {
      Pass pass(*current, std::min(boldest, Safety::Unsafe), doubts);
      edits = pass.run(means);
      fixed.was_cut_short = pass.was_cut_short;
      if (edits.empty() || is_cancelled()) return fixed;
      if (!fits_after(*current->document, edits)) break;
      fixed.count += pass.count;
    }
    current = std::make_unique<Linted>(*current->document, edits, settings);
    fixed.add(edits, current->document->file().whole());
  }
  fixed.was_cut_short = true;
  return fixed;
}

}  // namespace spvflow
