#include "analysis/grammar/overlay.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <list>

#include "analysis/base/spelling.h"
#include "analysis/grammar/classify.h"
#include "analysis/grammar/tables.h"

namespace spvflow::grammar {
namespace {

constinit std::atomic<uint64_t> overlays_laid = 0;

// Whether what the rules read of an instruction with the operands `old` is still there.
bool keeps_operands(std::span<const OperandSpec> old, std::span<const OperandSpec> next) {
  return next.size() >= old.size() &&
         std::ranges::equal(old, next.first(old.size()), [](const OperandSpec& a, const OperandSpec& b) {
           return a.category == b.category && a.quantifier == b.quantifier;
         });
}

// The tables in force with one overlay, and all the memory that the overlay adds to them.
class Layered {
 public:
  explicit Layered(Overlay overlay)
      : overlay_(std::move(overlay)), is_set_(overlay_.file_name.starts_with("extinst.")) {
    const Tables& base = tables();
    opcodes_.assign(base.opcodes.begin(), base.opcodes.end());
    names_.assign(base.opcode_names.begin(), base.opcode_names.end());
    kinds_.assign(base.kinds.begin(), base.kinds.end());
    sets_.assign(base.sets.begin(), base.sets.end());
    for (size_t i = 0; i < kinds_.size(); ++i) kind_indices_.try_emplace(kinds_[i].name, i);
    for (const Overlay::Kind& kind : overlay_.kinds) declare(kind);
    for (const Overlay::Kind& kind : overlay_.kinds) add_enumerants(kind);
    if (is_set_) {
      add_set();
    } else {
      for (const Overlay::Item& instruction : overlay_.instructions) add_opcode(instruction);
    }
    if (kinds_.size() > UINT16_MAX) refuse("it has too many operand kinds");
    tables_ = {opcodes_, names_, kinds_, sets_};
  }

  const std::string& problem() const { return problem_; }
  void put_in_force() const { publish(tables_, new_traits_); }

 private:
  void refuse(std::string why) {
    if (problem_.empty()) problem_ = std::move(why);
  }

  void declare(const Overlay::Kind& kind) {
    if (!is_set_ && kind_indices_.contains(kind.name)) return;
    const std::optional<Category> category = category_of(kind.name, kind.category);
    if (!category)
      refuse(fmt::format("operand kind {} has the unknown category {}", in_backticks(kind.name),
                         in_backticks(kind.category)));
    kind_indices_[kind.name] = kinds_.size();
    kinds_.push_back({kind.name, {}, category.value_or(Category::Value)});
  }

  void add_enumerants(const Overlay::Kind& kind) {
    OperandKind& own = kinds_[kind_indices_.at(kind.name)];
    std::vector<Entry>& entries = entries_.emplace_back(own.enumerants.begin(), own.enumerants.end());
    std::map<std::string_view, size_t> places;
    for (size_t i = 0; i < entries.size(); ++i) places[entries[i].name] = i;
    for (const Overlay::Item& item : kind.enumerants) {
      Entry entry = entry_of(item);
      for (const std::string& spelling : item.spellings) {
        entry.name = spelling;
        const auto [place, is_new] = places.try_emplace(spelling, entries.size());
        (is_new ? entries.emplace_back() : entries[place->second]) = entry;
      }
    }
    std::ranges::stable_sort(entries, {}, &Entry::number);
    own.enumerants = entries;
  }

  void add_set() {
    std::vector<Entry>& entries = entries_.emplace_back();
    for (const Overlay::Item& item : overlay_.instructions) entries.push_back(entry_of(item));
    sets_.push_back({texts_.emplace_back(set_letters_of_file(overlay_.file_name)), entries});
  }

  Op named(std::string_view name) const {
    const auto found = std::ranges::find(names_, name, &OpcodeName::name);
    return found == names_.end() ? Op::Unrecognized : found->op;
  }

  void add_opcode(const Overlay::Item& item) {
    const Entry entry = entry_of(item);
    std::set<std::string> kinds;
    for (const Overlay::Parameter& operand : item.operands) kinds.insert(operand.kind);
    const Traits own = traits_of(item.spellings[0], item.group, kinds);
    if (!entry.name.starts_with("Op"))
      return refuse(fmt::format(
          "the opcode {} does not start with `Op`; name a file of extended instructions extinst.SET.grammar.json",
          in_backticks(entry.name)));
    if ((own & trait::has_type) && (entry.operands.empty() || entry.operands[0].category != Category::ResultType))
      return refuse(fmt::format("the result type of {} must be its first operand", in_backticks(entry.name)));
    if (opcodes_.size() == most_opcodes || names_.size() + item.spellings.size() > 2 * most_opcodes)
      return refuse(fmt::format("a grammar can have at most {} opcodes", most_opcodes));
    auto index = static_cast<size_t>(named(entry.name));
    if (const Entry* same = index == 0 ? find(opcodes_, entry.number) : nullptr)
      index = static_cast<size_t>(same - opcodes_.data());
    if (index == 0) {
      index = opcodes_.size();
      opcodes_.push_back(entry);
      // The rules on these read operands that a newcomer need not have.
      new_traits_.push_back(own & ~(trait::extended | trait::typed_literal));
    } else {
      redefine(index, entry, own);
    }
    for (const std::string& spelling : item.spellings)
      if (named(spelling) == Op::Unrecognized) names_.push_back({spelling, static_cast<Op>(index)});
  }

  void redefine(size_t index, const Entry& entry, Traits own) {
    Entry& old = opcodes_[index];
    const size_t before = tables().opcodes.size();
    const Traits changed = own ^ (index < before ? traits[index] : new_traits_[index - before]);
    const bool changes_result = (changed & (trait::has_result | trait::has_type)) != 0;
    // Traits never change, so where a release has corrected an extension's result, the old form stays.
    if (changes_result && old.name == entry.name && has_vendor_tag(old.name)) return;
    if (changes_result || !(keeps_operands(old.operands, entry.operands) || has_vendor_tag(old.name)))
      return refuse(
          fmt::format("{} has the name or number of {}, but other operands", in_backticks(entry.name), old.name));
    old = {old.name, entry.number, entry.operands, entry.availability};
  }

  Entry entry_of(const Overlay::Item& item) {
    std::vector<OperandSpec>& specs = specs_.emplace_back();
    const auto add = [&](const std::string& kind, Quantifier quantifier, const std::string& name) {
      const auto index = kind_indices_.find(kind);
      if (index == kind_indices_.end())
        return refuse(fmt::format("{} has an operand of the unknown kind {}", in_backticks(item.spellings[0]),
                                  in_backticks(kind)));
      specs.push_back({kinds_[index->second].category, quantifier, static_cast<uint16_t>(index->second),
                       texts_.emplace_back(operand_name(kind, name))});
    };
    for (const auto& [kind, quantifier, name] : item.operands) {
      if (kind == "PairLiteralIntegerIdRef") {
        add("LiteralContextDependentNumber", Quantifier::PairFirst, "Literal");
        add("IdRef", Quantifier::PairSecond, "Target");
      } else if (const bool of_ids = kind == "PairIdRefIdRef";
                 !is_set_ && (of_ids || kind == "PairIdRefLiteralInteger")) {
        add("IdRef", Quantifier::PairFirst, of_ids ? "Value" : "Target");
        add(of_ids ? "IdRef" : "LiteralInteger", Quantifier::PairSecond, of_ids ? "Parent" : "Member");
      } else if (kind != "IdResult") {
        static const std::map<std::string, Quantifier> quantifiers = {
            {"", Quantifier::One}, {"?", Quantifier::Optional}, {"*", Quantifier::Many}};
        if (quantifiers.contains(quantifier)) {
          add(kind, quantifiers.at(quantifier), name);
        } else {
          refuse(fmt::format("{} has the unknown quantifier {}", in_backticks(item.spellings[0]),
                             in_backticks(quantifier)));
        }
      }
    }
    return {
        item.spellings[0], item.number, specs, {item.version, item.last_version, item.capabilities, item.extensions}};
  }

  const Overlay overlay_;
  const bool is_set_;
  std::string problem_;
  std::map<std::string_view, size_t> kind_indices_;
  std::list<std::string> texts_;
  std::list<std::vector<OperandSpec>> specs_;
  std::list<std::vector<Entry>> entries_;
  std::vector<Entry> opcodes_;
  std::vector<Traits> new_traits_;
  std::vector<OpcodeName> names_;
  std::vector<OperandKind> kinds_;
  std::vector<ExtendedGrammar> sets_;
  Tables tables_;
};

}  // namespace

std::string lay_over(const Overlay& overlay) {
  static auto* const layers = new std::list<Layered>;  // never freed: threads may read it while the process ends
  const Layered& layer = layers->emplace_back(overlay);
  std::string problem = layer.problem();
  if (problem.empty()) {
    layer.put_in_force();
    ++overlays_laid;
  } else {
    layers->pop_back();
  }
  return problem;
}

uint64_t overlay_count() { return overlays_laid; }

}  // namespace spvflow::grammar
