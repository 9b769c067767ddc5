#pragma once

#include <utility>

#include "analysis/model/decorations.h"
#include "analysis/model/definitions.h"
#include "analysis/model/facts.h"
#include "analysis/model/retouch.h"
#include "analysis/syntax/id_table.h"

namespace spvflow {

// What edits did to a module since they were last asked for.
struct ModuleChanges {
  std::vector<const Section*> removed;  // for their addresses alone; forget these before using `added`
  std::vector<const Section*> added;
  std::vector<Retouch> retouches;  // one for each section, and none for those above
  std::vector<Id> redefined;       // or decorated differently
  bool facts = false;
};

class Module {
 public:
  Module(IdTable interned, const Origin& origin) : ids(std::move(interned)), origin_(origin) {}

  IdTable ids;

  const Definitions& definitions() const { return definitions_; }
  const Definition& definition(Id id) const { return definitions_[id]; }
  const Decorations& decorations() const { return decorations_; }
  const Facts& facts() const { return facts_; }
  // The modules of one stretch of a file share it.
  const Origin& origin() const { return origin_; }
  const std::vector<std::unique_ptr<Section>>& sections() const { return sections_; }
  const Chunk& first_chunk() const { return *sections_.front()->chunks.front(); }
  const Chunk& last_chunk() const { return *sections_.back()->chunks.back(); }

  // Takes these chunks as the whole module.
  void load(ChunkedText& text, ChunkRange chunks);
  // Puts `added` in place of some of the module's chunks, and builds anew the sections that they touch.
  void replace(ChunkedText& text, ChunkRange replaced, ChunkedText::Chunks added);
  ModuleChanges take_changes() { return std::exchange(changes_, {}); }
  // Spellings that were typed and deleted again stay interned, until they outnumber the rest.
  bool is_bloated() const { return ids.size() > 2 * ids_at_load_ + 4096; }

 private:
  using Sections = std::vector<std::unique_ptr<Section>>;

  std::span<std::unique_ptr<Section>> sections_touched(const ChunkedText& text, ChunkRange replaced,
                                                       const ChunkedText::Chunks& added);
  void retouch(ChunkedText& text, ChunkRange replaced, ChunkedText::Chunks added, Retouch retouch);
  void swap_in(std::span<std::unique_ptr<Section>> old, Sections made);
  void reread_declarations();
  size_t position_of(const Section& section) const;

  const Origin& origin_;
  Sections sections_;
  Decorations decorations_;
  Definitions definitions_;
  Facts facts_;
  ModuleChanges changes_;
  size_t ids_at_load_ = 0;
};

}  // namespace spvflow
