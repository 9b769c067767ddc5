#include "analysis/model/pieces.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <sstream>

#include "analysis/base/characters.h"
#include "analysis/base/holes.h"

namespace spvflow {
namespace {

// Else the text above its functions may end in another function.
bool ends_its_declarations(const Module& module) {
  const Inst last = module.sections().front()->previous({});
  return last && (last.is(trait::type | trait::constant | trait::variable) || last.op() == Op::Undef);
}

bool has_more_than_holes(const Module& module) {
  for (const auto& section : module.sections())
    for (const Inst inst : section->code)
      if (inst.op() != Op::RawWords) return true;
  return false;
}

// What edits do to the ids of one partial module.
class PieceEdits {
 public:
  PieceEdits(const Document& document, const Module& module) : document_(document), module_(module) {}

  // False if the edit is bad in itself.
  bool add(const Edit& edit) {
    const ChunkedText& text = document_.text();
    // An edit may end just before the `=` of the id that it changes.
    const std::string after = text.slice({edit.range.end, std::min(text.size(), edit.range.end + 64)});
    const std::string equals = trimmed(after).starts_with('=') ? " =" : "";
    return count(text.slice(edit.range) + equals, -1, edit) && count(edit.text + equals, 1, edit);
  }

  bool keep_the_whole_sound() const {
    // A hole may hold the parent that a new phi has to name.
    for (const Section* section : growing_)
      for (const Inst inst : section->code)
        if (inst.op() == Op::RawWords && section->is_function()) return false;
    int balance = 0;
    for (const auto& [spelling, change] : gained_) balance += change;
    // An id may be renamed, but goes for good only where no other piece could have a name or a decoration for it.
    return (balance >= 0 || !is_joined(module_)) && std::ranges::all_of(gained_, [&](const auto& id) {
             return id.second == 0 || (id.second > 0 ? may_come(id.first) : may_go(id.first));
           });
  }

 private:
  bool count(const std::string& text, int change, const Edit& edit) {
    std::istringstream words(text);
    for (std::string previous, word; words >> word; previous = word) {
      if (is_hole(word)) return false;
      if (word == "=") gained_[previous] += change;
      if (word == "=" && change > 0) growing_.insert(&document_.section_at(edit.range.begin));
      const Op op = change > 0 ? find_opcode(word) : Op::Unrecognized;
      // The missing text may declare that type too.
      if (has(op, trait::type)) return false;
      const bool declares = has(op, trait::constant) || (op == Op::Undef && is_above_functions(edit));
      if (declares && is_joined(module_) && !ends_its_declarations(module_)) return false;
    }
    return true;
  }

  bool is_above_functions(const Edit& edit) const {
    return edit.range.begin == 0 || !document_.section_at(edit.range.begin - 1).is_function();
  }

  bool may_come(std::string_view spelling) const {
    return !spelling.starts_with('%') || !is_named_in_other_piece(document_, module_, spelling.substr(1));
  }

  bool may_go(std::string_view spelling) const {
    const Definition& definition = module_.definition(spelling.empty() ? Id() : module_.ids().find(spelling.substr(1)));
    if (!definition) return false;
    // A hole in its own function may use it.
    for (const Inst inst : definition.section().code)
      if (inst.raw() && definition.is_local()) return false;
    return !is_joined(module_) || (definition.is_local() && !is_wanted_elsewhere(spelling));
  }

  // By the host's own text, which may fill a hole with it, or by a piece that does not define it.
  bool is_wanted_elsewhere(std::string_view spelling) const {
    const std::string file = document_.file().whole();
    for (size_t at = 0; (at = file.find(spelling, at)) != std::string::npos; at += spelling.size()) {
      if (const char next = file[at + spelling.size()];
          std::isalnum(static_cast<unsigned char>(next)) != 0 || next == '_')
        continue;
      const auto offset = static_cast<uint32_t>(at);
      if (!document_.is_assembly_at(offset)) return true;
      const Module& other = document_.module_of(document_.section_at(document_.from_file(offset)));
      if (is_joined(other) && !other.definition(other.ids().find(spelling.substr(1)))) return true;
    }
    return false;
  }

  const Document& document_;
  const Module& module_;
  std::map<std::string, int> gained_;  // definitions
  std::set<const Section*> growing_;
};

}  // namespace

bool is_joined(const Module& module) {
  return module.origin().fidelity == Fidelity::Partial && !module.origin().stands_alone;
}

size_t count_partly_checked(const Document& document) {
  return static_cast<size_t>(std::ranges::count_if(document.modules(), [](const auto& module) {
    const Origin& origin = module->origin();
    return (origin.fidelity != Fidelity::Exact || origin.has_unread_branches) && has_more_than_holes(*module);
  }));
}

bool is_named_in_other_piece(const Document& document, const Module& module, std::string_view name) {
  return is_joined(module) && std::ranges::any_of(document.modules(), [&](const auto& other) {
           return other.get() != &module && is_joined(*other) && other->ids().find(name);
         });
}

bool rests_on_missing_text(const Document& document, std::span<const Edit> edits) {
  std::map<const Module*, PieceEdits> pieces;
  for (const Edit& edit : edits)
    if (const Module& module = document.module_of(document.section_at(edit.range.begin));
        module.origin().fidelity == Fidelity::Partial &&
        !pieces.try_emplace(&module, document, module).first->second.add(edit))
      return true;
  return !std::ranges::all_of(pieces, [](const auto& piece) { return piece.second.keep_the_whole_sound(); });
}

}  // namespace spvflow
