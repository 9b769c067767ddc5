#include "analysis/grammar/loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <map>

#include "analysis/base/spelling.h"
#include "analysis/grammar/classify.h"

namespace spvflow {
namespace {

using Item = GrammarFile::Item;

// In the order of WordKind.
constexpr std::array<std::string_view, static_cast<size_t>(WordKind::FirstEnumeration)> basic_kinds = {
    "IdResult",
    "IdResultType",
    "IdRef",
    "IdScope",
    "IdMemorySemantics",
    "LiteralInteger",
    "LiteralFloat",
    "LiteralContextDependentNumber",
    "LiteralString",
    "",
    "",
    "",
    "",
    "",
    "LiteralExtInstInteger",
    "LiteralSpecConstantOpInteger"};

// A set's file does not say what name imports it.
constexpr std::array<std::pair<std::string_view, SetName>, 16> import_names = {
    {{"GLSL.std.450", SetName::Glsl},
     {"OpenCL.std", SetName::OpenCl},
     {"DebugInfo", SetName::Other},
     {"OpenCL.DebugInfo.100", SetName::Other},
     {"NonSemantic.Shader.DebugInfo.", SetName::Other},
     {"NonSemantic.ClspvReflection.", SetName::Other},
     {"NonSemantic.VkspReflection.", SetName::Other},
     {"NonSemantic.Graph.DebugInfo.", SetName::Other},
     {"Arm.ExperimentalMLOperations.", SetName::Other},
     {"NonSemantic.DebugPrintf", SetName::Other},
     {"SPV_AMD_gcn_shader", SetName::Other},
     {"SPV_AMD_shader_ballot", SetName::Other},
     {"SPV_AMD_shader_explicit_vertex_parameter", SetName::Other},
     {"SPV_AMD_shader_trinary_minmax", SetName::AmdTrinaryMinMax},
     {"TOSA.001000.1", SetName::Other},
     {"Arm.MotionEngine.100", SetName::Other}}};

// What the fields that hold them have room for. The three highest opcodes stand for what is no instruction.
constexpr size_t most_kinds = 256;
constexpr size_t most_sets = 64;
constexpr size_t most_spellings = 16384;
constexpr uint32_t highest_opcode = 0xFFFC;

// Of a file such as `extinst.glsl.std.450.grammar.json`; empty for one that holds opcodes.
std::string set_key_of(const GrammarFile& file) {
  const std::string_view name = std::string_view(file.name).substr(0, file.name.rfind(".grammar"));
  return file.is_extended_set() ? set_key(name.substr(name.find('.') + 1)) : "";
}

// What an operand is called in messages.
std::string operand_name(const std::string& kind, std::string written) {
  std::erase(written, '\'');
  written = written.substr(0, written.find_first_of(",\n"));
  if (!written.empty()) return written;
  return kind == "IdResultType" ? "Result Type" : kind;
}

std::optional<uint8_t> minor_of(std::string_view version) {
  const bool is_one = version.size() == 3 && version.starts_with("1.") && version[2] >= '0' && version[2] <= '9';
  return is_one ? std::optional(static_cast<uint8_t>(version[2] - '0')) : std::nullopt;
}

bool keeps_operands(std::span<const OperandSpec> old, std::span<const OperandSpec> next) {
  const auto are_alike = [](const OperandSpec& a, const OperandSpec& b) {
    return a.quantifier == b.quantifier &&
           (a.kind == b.kind || (a.kind >= WordKind::Id && is_id(a.kind) && is_id(b.kind)));
  };
  return next.size() >= old.size() && std::ranges::equal(old, next.first(old.size()), are_alike);
}

// An EntryTable while it is being changed.
struct TableBuilder {
  TableBuilder() = default;
  explicit TableBuilder(const EntryTable& base) {
    for (const Entry& entry : base.entries) entries[entry.number] = entry;
    for (const auto& [name, entry] : base.spellings) spell(name, base.entries[entry].number);
  }

  void spell(std::string_view name, uint32_t number) {
    if (numbers.insert_or_assign(name, number).second) names.push_back(name);
  }
  const Entry* find(std::string_view name) const {
    const auto number = numbers.find(name);
    return number != numbers.end() && entries.contains(number->second) ? &entries.at(number->second) : nullptr;
  }

  std::map<uint32_t, Entry> entries;
  std::map<std::string_view, uint32_t> numbers;
  std::vector<std::string_view> names;  // in the order that they came
};

// Makes a grammar, and owns all of it that the base does not.
class Loader {
 public:
  Loader(const Grammar* base, std::vector<GrammarFile> files) : files_(std::move(files)), may_correct_(!base) {
    base ? start_from(*base) : start_empty();
    // Any file may use a kind or a capability that another brings.
    for_each_file([&](const GrammarFile& file) { declare_kinds(file); });
    for_each_file([&](const GrammarFile& file) { add_items(file); });
    if (result.problem.empty()) finish();
  }

  Grammar grammar;
  LoadedGrammar result;

 private:
  template <class Visit>
  void for_each_file(Visit visit) {
    for (size_t i = 0; i < files_.size() && result.problem.empty(); ++i) {
      result.faulty_file = i;
      set_ = keep(set_key_of(files_[i]));
      visit(files_[i]);
    }
  }

  void refuse(std::string why) {
    if (result.problem.empty()) result.problem = std::move(why);
  }

  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }
  template <class T>
  std::span<const T> keep(std::vector<T> items) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(items));
    arrays_.push_back(kept);
    return *kept;
  }

  void start_empty() {
    for (const std::string_view name : basic_kinds) kinds_.push_back({name});
    sets_ = {{}, {.name = SetName::Other, .non_semantic = true}};
    enumerants_.resize(kinds_.size());
    extended_.resize(sets_.size());
  }

  void start_from(const Grammar& base) {
    grammar.revision = base.revision;
    opcodes_ = TableBuilder(base.opcodes);
    extensions_ = TableBuilder(base.extensions);
    for (const OperandKind& kind : base.kinds) enumerants_.emplace_back(kinds_.emplace_back(kind).enumerants);
    for (const ExtendedSet& set : base.sets) extended_.emplace_back(sets_.emplace_back(set).instructions);
  }

  std::optional<size_t> find_kind(std::string_view name, std::string_view set) const {
    if (const auto alias = kind_aliases_.find(name); alias != kind_aliases_.end()) return alias->second;
    for (size_t i = 0; i < kinds_.size() && !name.empty(); ++i)
      if (kinds_[i].name == name && kinds_[i].set == set) return i;
    return std::nullopt;
  }

  void declare_kinds(const GrammarFile& file) {
    for (const GrammarFile::Kind& kind : file.kinds) {
      if (!find_kind(kind.name, set_)) declare_kind(kind);
      if (const std::optional<size_t> place = find_kind(kind.name, set_); place && kind.name == "Capability")
        for (const Item& item : kind.enumerants)
          for (const std::string& name : item.spellings) enumerants_[*place].spell(name, item.number);
    }
  }

  void declare_kind(const GrammarFile::Kind& kind) {
    if (kind.category == "Id" || kind.category == "Composite" || kind.category == "Literal") {
      kind_aliases_[kind.name] = static_cast<size_t>(kind.category == "Literal" ? WordKind::Integer : WordKind::Id);
    } else if (kind.category != "ValueEnum" && kind.category != "BitEnum") {
      refuse(fmt::format("operand kind {} has the unknown category {}", in_backticks(kind.name),
                         in_backticks(kind.category)));
    } else if (kinds_.size() == most_kinds) {
      refuse(fmt::format("a grammar can have at most {} operand kinds", most_kinds));
    } else {
      kinds_.push_back({kind.name, set_, kind.category == "BitEnum"});
      enumerants_.emplace_back();
    }
  }

  void add_items(const GrammarFile& file) {
    for (const std::string& name : file.extensions) extension_called(name);
    for (const GrammarFile::Kind& kind : file.kinds)
      for (const Item& item : kind.enumerants)
        add(enumerants_[find_kind(kind.name, set_).value_or(0)], item, entry_of(item));
    if (!file.is_extended_set()) {
      for (const Item& item : file.instructions) add_opcode(item);
    } else if (TableBuilder* table = table_of_set()) {
      for (const Item& item : file.instructions) add(*table, item, entry_of(item));
    }
  }

  TableBuilder* table_of_set() {
    const auto known = std::ranges::find(sets_, set_, &ExtendedSet::key);
    if (set_.empty()) {
      refuse("name a file of extended instructions extinst.SET.grammar.json");
      return nullptr;
    }
    if (known != sets_.end()) return &extended_[static_cast<size_t>(known - sets_.begin())];
    if (sets_.size() == most_sets) {
      refuse(fmt::format("a grammar can have at most {} sets of extended instructions", most_sets));
      return nullptr;
    }
    ExtendedSet& set = sets_.emplace_back(
        ExtendedSet{set_, "", SetName::Other, set_.starts_with("nonsemantic"), set_.ends_with("debuginfo")});
    for (const auto& [import_name, name] : import_names)
      if (set_key(import_name) == set_) std::tie(set.import_name, set.name) = std::pair(import_name, name);
    return &extended_.emplace_back();
  }

  void add(TableBuilder& table, const Item& item, Entry entry) {
    const auto [place, is_new] = table.entries.try_emplace(item.number, entry);
    if (Entry& old = place->second; !is_new) {
      // Older files list an alias as an item of its own, with the extension that brought that spelling.
      if (std::ranges::count(item.spellings, old.name) == 0) {
        std::vector<Extension> both(old.availability.extensions.begin(), old.availability.extensions.end());
        for (const Extension extension : entry.availability.extensions)
          if (std::ranges::count(both, extension) == 0) both.push_back(extension);
        entry.availability.extensions = keep(std::move(both));
      }
      if (!may_correct_) entry.name = old.name;
      entry.description = old.description;
      old = entry;
    }
    for (const std::string& name : item.spellings) table.spell(name, item.number);
    if (table.names.size() > most_spellings) refuse(fmt::format("a list can have at most {} names", most_spellings));
  }

  void add_opcode(const Item& item) {
    Entry entry = entry_of(item);
    entry.traits = traits_of(item, entry);
    const std::string name = in_backticks(entry.name);
    if (!entry.name.starts_with("Op"))
      return refuse(fmt::format(
          "the opcode {} does not start with `Op`; name a file of extended instructions extinst.SET.grammar.json",
          name));
    if (entry.is(trait::has_type) && (entry.operands.empty() || entry.operands[0].kind != WordKind::ResultType ||
                                      entry.operands[0].quantifier != Quantifier::One))
      return refuse(fmt::format("the result type of {} must be its first operand", name));
    if (entry.number > highest_opcode) return refuse(fmt::format("the opcode of {} is above {}", name, highest_opcode));
    const Entry* old = opcodes_.find(entry.name);
    if (!old && opcodes_.entries.contains(entry.number)) old = &opcodes_.entries.at(entry.number);
    if (old && !may_correct_) {
      const bool is_extension = old->is(trait::vendor_tagged);
      const bool changes_result = ((old->traits ^ entry.traits) & (trait::has_result | trait::has_type)) != 0;
      // An older release of the headers may have an extension's result wrong.
      if (changes_result && old->name == entry.name && is_extension) return;
      if (changes_result ||
          (!is_extension && (!keeps_operands(old->operands, entry.operands) || old->number != entry.number)))
        return refuse(fmt::format("{} has the name or number of {}, but other operands", name, old->name));
      entry.traits = (old->traits & ~trait::needs_enabling) | (entry.traits & trait::needs_enabling);
    }
    entry.leading_words = {entry.traits, entry.operands};
    add(opcodes_, item, entry);
  }

  Extension extension_called(std::string_view name) {
    const auto next = static_cast<uint32_t>(extensions_.entries.size());
    if (const Entry* known = extensions_.find(name)) return static_cast<Extension>(known->number);
    if (next == most_spellings) refuse(fmt::format("a grammar can have at most {} extensions", most_spellings));
    extensions_.entries[next] = {name, next};
    extensions_.spell(name, next);
    return static_cast<Extension>(next);
  }

  Availability availability_of(const Item& item) {
    const std::optional<size_t> kind = find_kind("Capability", "");
    std::vector<spv::Capability> capabilities;
    for (const std::string& name : item.capabilities) {
      if (!kind || !enumerants_[*kind].numbers.contains(name)) {
        refuse(fmt::format("{} needs the unknown capability {}", in_backticks(item.spellings[0]), in_backticks(name)));
      } else if (const auto capability = static_cast<spv::Capability>(enumerants_[*kind].numbers.at(name));
                 std::ranges::count(capabilities, capability) == 0) {
        capabilities.push_back(capability);
      }
    }
    std::vector<Extension> extensions;
    for (const std::string& name : item.extensions) extensions.push_back(extension_called(name));
    // One that states no version is in the first.
    const std::string_view version =
        item.version.empty() && !extensions.empty() ? "1.0" : std::string_view(item.version);
    return {keep(std::move(capabilities)), keep(std::move(extensions)), minor_of(version), minor_of(item.last_version)};
  }

  std::vector<OperandSpec> operands_of(const Item& item) {
    std::vector<OperandSpec> specs;
    for (const auto& [kind, quantifier, name] : item.operands) {
      const bool of_ids = kind == "PairIdRefIdRef";
      std::optional<size_t> place = find_kind(kind, set_);
      if (!place) place = find_kind(kind, "");
      if (kind == "PairLiteralIntegerIdRef") {  // OpSwitch alone, whose literals take the selector's type
        specs.push_back({WordKind::TypedNumber, Quantifier::PairFirst, "Literal"});
        specs.push_back({WordKind::Id, Quantifier::PairSecond, "Target"});
      } else if (set_.empty() && (of_ids || kind == "PairIdRefLiteralInteger")) {
        specs.push_back({WordKind::Id, Quantifier::PairFirst, of_ids ? "Value" : "Target"});
        specs.push_back(
            {of_ids ? WordKind::Id : WordKind::Integer, Quantifier::PairSecond, of_ids ? "Parent" : "Member"});
      } else if (!place && !of_ids) {
        refuse(fmt::format("{} has an operand of the unknown kind {}", in_backticks(item.spellings[0]),
                           in_backticks(kind)));
      } else if (!quantifier.empty() && quantifier != "?" && quantifier != "*") {
        refuse(
            fmt::format("{} has the unknown quantifier {}", in_backticks(item.spellings[0]), in_backticks(quantifier)));
      } else if (kind != "IdResult") {
        const Quantifier some = quantifier == "?" ? Quantifier::Optional : Quantifier::Many;
        specs.push_back({place ? static_cast<WordKind>(*place) : WordKind::Id,
                         quantifier.empty() ? Quantifier::One : some, keep(operand_name(kind, name))});
      }
    }
    return specs;
  }

  Entry entry_of(const Item& item) {
    return {item.spellings[0], item.number, 0, keep(operands_of(item)), availability_of(item)};
  }

  EntryTable finished(const TableBuilder& table) {
    std::vector<Entry> entries;
    for (const auto& [number, entry] : table.entries) entries.push_back(entry);
    std::vector<EntryTable::Spelling> spellings;
    for (const std::string_view name : table.names) {
      const auto entry = std::ranges::lower_bound(entries, table.numbers.at(name), {}, &Entry::number);
      spellings.push_back({name, static_cast<uint32_t>(entry - entries.begin())});
    }
    std::ranges::stable_sort(spellings, {}, [&](const EntryTable::Spelling& spelling) {
      return std::pair(spelling.entry, spelling.name != entries[spelling.entry].name);
    });
    std::vector<uint16_t> slots(spellings.empty() ? 0 : std::bit_ceil(3 * spellings.size()));
    for (size_t i = 0; i < spellings.size(); ++i) {
      size_t slot = EntryTable::hash(spellings[i].name) % slots.size();
      while (slots[slot] != 0) slot = (slot + 1) % slots.size();
      slots[slot] = static_cast<uint16_t>(i + 1);
    }
    return {keep(std::move(entries)), keep(std::move(spellings)), keep(std::move(slots))};
  }

  void finish() {
    for (size_t i = 0; i < kinds_.size(); ++i) kinds_[i].enumerants = finished(enumerants_[i]);
    for (size_t i = 0; i < sets_.size(); ++i) sets_[i].instructions = finished(extended_[i]);
    grammar.opcodes = finished(opcodes_);
    std::vector<uint16_t> places;
    for (uint16_t place = 0; const Entry& opcode : grammar.opcodes.entries) {
      places.resize(opcode.number + 1);
      places.back() = ++place;
    }
    grammar.opcode_places = keep(std::move(places));
    grammar.kinds = kinds_;
    grammar.extensions = finished(extensions_);
    grammar.sets = sets_;
  }

  const std::vector<GrammarFile> files_;
  const bool may_correct_;
  std::string_view set_;  // the key of the file in hand
  std::deque<std::string> texts_;
  std::vector<std::shared_ptr<const void>> arrays_;
  std::map<std::string_view, size_t> kind_aliases_;  // new names for ids and integers
  TableBuilder opcodes_;
  TableBuilder extensions_;
  std::vector<OperandKind> kinds_;
  std::vector<TableBuilder> enumerants_;  // of each kind
  std::vector<ExtendedSet> sets_;
  std::vector<TableBuilder> extended_;  // of each set
};

LoadedGrammar load(const Grammar* base, std::vector<GrammarFile> files) {
  const auto loader = std::make_shared<const Loader>(base, std::move(files));
  LoadedGrammar loaded = loader->result;
  if (loaded.problem.empty()) loaded.grammar = {loader, &loader->grammar};
  return loaded;
}

}  // namespace

LoadedGrammar load_grammar(std::vector<GrammarFile> files) { return load(nullptr, std::move(files)); }

LoadedGrammar load_grammar(const Grammar& base, std::vector<GrammarFile> files) {
  return load(&base, std::move(files));
}

}  // namespace spvflow
