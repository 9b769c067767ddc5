#pragma once

#include <map>

#include "rules/core/settings.h"

namespace spvflow {

// One function as a document of its own, with its module's declarations and with stubs for the functions that those
// two name. Edits that no other function can feel have the same effect here as in the whole.
class Slice {
 public:
  // None where the function cannot be parted from the others, or would be most of the text anyway.
  static std::optional<Slice> of(const Document& whole, const Section& function);

  const Document& document() const { return *document_; }
  const Section& function() const { return document_->section_at(function_start_); }
  // Of an offset in `function()`.
  uint32_t in_whole(uint32_t offset) const;

  // Edits of the whole's assembly as edits of the slice. None if they touch or name what was left out, or change what
  // other functions may use.
  std::optional<std::vector<Edit>> edits_within(std::span<const Edit> edits) const;
  // Whether, after those edits, the rules of the whole module could find something new.
  bool is_felt_outside(const Document& after, const Settings& settings) const;

 private:
  struct Run {
    Range in_whole;
    uint32_t start;
  };

  Slice(const Document& whole, const Section& function)
      : whole_(&whole), module_(&whole.module_of(function)), original_(&function) {}

  bool find_stubs();
  bool is_at_hand(Id id) const;
  void copy(Range range, std::string& text);
  void copy_declarations(std::string& text);
  void copy_stub(const Section& function, std::string& text);
  bool keeps_to_function(const Edit& edit) const;

  const Document* whole_;
  const Module* module_;
  const Section* original_;
  std::map<uint32_t, const Section*> functions_;  // it and the stubs, in text order
  std::vector<Run> runs_;
  uint32_t function_start_ = 0;
  std::unique_ptr<Document> document_;
};

}  // namespace spvflow
