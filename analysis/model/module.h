#pragma once

#include <utility>

#include "analysis/model/debug_sources.h"
#include "analysis/model/decorations.h"
#include "analysis/model/definitions.h"
#include "analysis/model/facts.h"
#include "analysis/model/local_edit.h"
#include "analysis/model/type_table.h"
#include "analysis/syntax/disassembly.h"
#include "analysis/syntax/encoder.h"
#include "analysis/syntax/id_table.h"

namespace spvflow {

// What edits did to a module since they were last asked for.
struct ModuleChanges {
  std::vector<const Section*> removed;  // for their addresses alone; forget these before using `added`
  std::vector<const Section*> added;
  std::vector<LocalEdit> local_edits;     // one for each section, and none for those above
  std::vector<const Section*> reencoded;  // their text is the same, but not their words
  std::vector<Id> redefined;              // or decorated differently
  bool facts = false;
};

class Module {
 public:
  // Whether a Model notes what it is asked, which only a check after an edit needs.
  enum class Lookups : uint8_t { Untracked, Tracked };

  Module(IdTable interned, const Origin& origin, Lookups lookups)
      : ids_(std::move(interned)), origin_(origin), lookups_(lookups) {}
  Module(const Disassembly& binary, const Origin& origin) : disassembly_(&binary), origin_(origin) {}

  // How its ids are written. Of a binary, that needs its disassembly.
  const IdTable& ids() const { return disassembly_ ? disassembly_->ids() : ids_; }
  IdTable& ids_to_add_to() { return ids_; }
  size_t id_count() const { return disassembly_ ? disassembly_->binary().id_count() : ids_.size(); }
  // What a binary's header states, which may leave gaps. 0 for a text.
  uint32_t stated_bound() const { return disassembly_ ? disassembly_->binary().bound() : 0; }
  const Grammar& grammar() const { return *first_chunk().grammar; }
  bool tracks_lookups() const { return lookups_ == Lookups::Tracked; }

  const Definitions& definitions() const { return definitions_; }
  const Definition& definition(Id id) const { return definitions_[id]; }
  const Decorations& decorations() const { return decorations_; }
  const DebugSources& debug_sources() const { return debug_sources_; }
  const TypeTable& types() const { return types_; }
  const Facts& facts() const { return facts_; }
  // The modules of one part of a file share it.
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
  bool is_bloated() const { return ids_.size() > 2 * ids_at_load_ + 4096; }

 private:
  using Sections = std::vector<std::unique_ptr<Section>>;

  std::span<std::unique_ptr<Section>> sections_touched(const ChunkedText& text, ChunkRange replaced,
                                                       const ChunkedText::Chunks& added);
  void local_edit(ChunkedText& text, ChunkRange replaced, ChunkedText::Chunks added, LocalEdit local_edit);
  void swap_in(std::span<std::unique_ptr<Section>> old, Sections made);
  void reread_declarations();
  DefinitionOf definition_of() const;
  void follow_definitions(ChunkedText& text, ChunkRange inserted, std::span<const Id> redefined,
                          bool has_new_declarations);
  size_t position_of(const Section& section) const;

  IdTable ids_;
  const Disassembly* disassembly_ = nullptr;
  const Origin& origin_;
  Lookups lookups_ = Lookups::Untracked;
  Sections sections_;
  Decorations decorations_;
  DebugSources debug_sources_;
  Definitions definitions_;
  TypeTable types_;
  Facts facts_;
  ModuleChanges changes_;
  size_t ids_at_load_ = 0;
};

}  // namespace spvflow
