#pragma once

#include <map>
#include <unordered_map>

#include "analysis/model/document.h"
#include "analysis/model/module_order.h"
#include "analysis/model/uses.h"
#include "analysis/rewrite/id_spellings.h"

namespace spvflow {

// What all the patches of one state of a module share. New ids stay distinct across them, and a declaration that
// several need is the same in each, so that they can be applied together.
class ModuleEditor {
 public:
  ModuleEditor(const Document& document, const Module& module)
      : document_(document), text_(document.text()), module_(module) {}

  const ChunkedText& text() const { return text_; }
  const Module& module() const { return module_; }
  std::span<const Operand> uses(Id id);
  // See IdSpellings. Empty for the first few names, for which reading every id costs less than making the index.
  std::vector<Id> ids_spelt_like(std::string_view name);
  // Of the declarations; see the function of this name.
  Inst end_of_part(ModulePart part);
  bool is_partial() const { return module_.origin().fidelity == Fidelity::Partial; }

  // A number if `like` is one and all the module's numbers are known, else a name made from `hint`.
  std::string fresh_id(const std::string& hint, Id like);

  struct Declared {
    std::string name;
    std::optional<Edit> insertion;  // none if the module has it already
  };
  // The type, constant or OpUndef that is written so, such as "OpUndef %int". Its name is empty if there is none yet.
  Declared& declaration(const std::string& instruction);

  // The `; Bound:` comment's number, and what it must be for all ids so far.
  std::optional<std::pair<Range, uint32_t>> bound();

 private:
  void survey();
  void presume_types();

  const Document& document_;
  const ChunkedText& text_;
  const Module& module_;
  std::optional<Uses> uses_;
  std::optional<IdSpellings> spellings_;
  size_t spellings_asked_for_ = 0;
  std::map<ModulePart, Inst> ends_of_parts_;
  uint32_t next_number_ = 0;  // 0 until the module has been surveyed
  uint32_t named_count_ = 0;
  std::optional<Range> bound_;
  std::unordered_map<std::string, size_t> attempts_;  // for each hint, and for each name given
  std::unordered_map<std::string, Declared> declarations_;
};

}  // namespace spvflow
