#pragma once

#include <utility>

#include "analysis/model/definitions.h"
#include "analysis/model/facts.h"
#include "analysis/syntax/chunked_text.h"
#include "analysis/syntax/id_table.h"

namespace spvflow {

// What edits did to a module since they were last asked for.
struct ModuleChanges {
  std::vector<const Section*> removed;  // for their addresses alone; forget these before using `added`
  std::vector<const Section*> added;
  std::vector<Id> redefined;
  bool facts = false;
};

class Module {
 public:
  IdTable ids;

  const Definitions& definitions() const { return definitions_; }
  const Definition& definition(Id id) const { return definitions_[id]; }
  const Facts& facts() const { return facts_; }
  const std::vector<std::unique_ptr<Section>>& sections() const { return sections_; }
  const Chunk& first_chunk() const { return *sections_.front()->chunks.front(); }
  const Chunk& last_chunk() const { return *sections_.back()->chunks.back(); }
  bool is_listing() const { return first_chunk().is_listing; }

  // Takes the chunks in [first, last) as the whole module.
  void load(ChunkedText& text, size_t first, size_t last);
  // Puts `added` in place of the module's chunks in [first, last), and builds anew the sections that they touch.
  void replace(ChunkedText& text, size_t first, size_t last, ChunkedText::Chunks added);
  ModuleChanges take_changes() { return std::exchange(changes_, {}); }
  // Spellings that were typed and deleted again stay interned, until they outnumber the rest.
  bool is_bloated() const { return ids.size() > 2 * ids_at_load_ + 4096; }

 private:
  std::vector<std::unique_ptr<Section>> make_sections(ChunkedText& text, size_t first, size_t last, bool starts_module,
                                                      bool ends_module) const;
  size_t position_of(const Section& section) const;

  std::vector<std::unique_ptr<Section>> sections_;
  Definitions definitions_;
  Facts facts_;
  ModuleChanges changes_;
  size_t ids_at_load_ = 0;
};

}  // namespace spvflow
