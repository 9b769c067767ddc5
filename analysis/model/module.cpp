#include "analysis/model/module.h"

#include "analysis/base/small_vector.h"

#include <algorithm>
#include <cassert>

namespace spvflow {
namespace {

bool is_section_boundary(const Chunk& before, const Chunk& after) {
  return before.closes_function() || after.opens_function();
}

std::vector<std::unique_ptr<Section>> make_sections(ChunkedText& text, ChunkRange range, Section::Place of_all) {
  std::vector<std::unique_ptr<Section>> made;
  made.reserve(range.last - range.first);
  SmallVector<Chunk*, 4> chunks;
  for (size_t i = range.first; i < range.last; ++i) {
    chunks.push_back(&text.chunk(i));
    const bool is_last = i + 1 == range.last;
    if (!is_last && !is_section_boundary(text.chunk(i), text.chunk(i + 1))) continue;
    made.push_back(std::make_unique<Section>(
        std::span(chunks), Section::Place{of_all.is_first && made.empty(), of_all.is_last && is_last}));
    chunks.clear();
  }
  return made;
}

// Of those up to the end of the chunks, in their section.
uint32_t labels_through(const ChunkedText& text, ChunkRange chunks) {
  return text.chunk(chunks.last - 1).labels_above + text.chunk(chunks.last - 1).labels;
}

uint32_t labels_gained(const ChunkedText& text, ChunkRange replaced, const ChunkedText::Chunks& added) {
  uint32_t labels = text.chunk(replaced.first).labels_above;
  for (const auto& chunk : added) labels += chunk->labels;
  return labels - labels_through(text, replaced);  // a loss wraps around
}

// Most edits leave a function's id and its ends alone, and so all its other definitions, but for the numbers of their
// blocks.
bool is_inner_edit(const ChunkedText& text, ChunkRange replaced, const ChunkedText::Chunks& added,
                   const Definitions& definitions) {
  const Chunk& first = text.chunk(replaced.first);
  const Chunk& last = text.chunk(replaced.last - 1);
  const Section& section = *first.section;
  if (section.place.is_first || !section.is_function() || last.section != &section) return false;
  for (const auto& chunk : added)
    if (chunk->size() == 0 || chunk->opens_function() != (chunk == added.front() && first.opens_function()) ||
        chunk->closes_function() != (chunk == added.back() && last.closes_function()) ||
        (chunk->opens_function() && Inst(chunk.get(), 0).result() != section.function_id()))
      return false;
  const uint32_t before = labels_through(text, replaced);
  const uint32_t after = before + labels_gained(text, replaced, added);
  return before == after || (before > 0 && after > 0 && !definitions.any_contested());
}

// Chunks that lie inside one function.
CodeRange inner_code_range(const ChunkedText& text, ChunkRange chunks) {
  const Chunk& first = text.chunk(chunks.first);
  const Code* below = text.chunk(chunks.last - 1).next_in_section;
  return {{Inst(&first, 0), below ? Inst(below, 0) : Inst()},
          first.section->function_id(),
          BlockId(first.labels_above - 1)};
}

// Both lists are in text order, so what differs lies between their common start and their common end.
void add_difference(std::span<const Fingerprint> before, std::span<const Fingerprint> after, std::vector<Id>& ids) {
  const auto same_start = static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  before = before.subspan(same_start);
  after = after.subspan(same_start);
  const auto same_end = static_cast<size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
  for (const auto side : {before, after})
    for (const Fingerprint& fingerprint : side.first(side.size() - same_end)) ids.push_back(fingerprint.id);
}

}  // namespace

size_t Module::position_of(const Section& section) const {
  const auto start = [](const auto& some) { return some->chunks.front()->index; };
  return static_cast<size_t>(std::ranges::lower_bound(sections_, start(&section), {}, start) - sections_.begin());
}

void Module::load(ChunkedText& text, ChunkRange chunks) {
  sections_ = make_sections(text, chunks, {.is_first = true, .is_last = true});
  for (const auto& section : sections_) definitions_.add(CodeRange::of(*section), id_count(), nullptr);
  definitions_.settle();
  facts_ = read_facts(*sections_.front(), origin_);
  decorations_ = Decorations(*sections_.front());
  for (size_t i = chunks.first; i < chunks.last && !disassembly_; ++i) encode_pending(text.chunk(i), definition_of());
  types_ = TypeTable(sections_, definitions_, decorations_, facts_);
  debug_sources_ = DebugSources(*sections_.front(), definitions_);
  ids_at_load_ = id_count();
}

// A neighbour joins in where the edit takes away the OpFunction or OpFunctionEnd that kept it apart.
std::span<std::unique_ptr<Section>> Module::sections_touched(const ChunkedText& text, ChunkRange replaced,
                                                             const ChunkedText::Chunks& added) {
  const auto starts_there = [&](size_t section, size_t chunk) {
    return section > 0 && section < sections_.size() && sections_[section]->chunks.front()->index == chunk;
  };
  size_t begin = position_of(*text.chunk(replaced.first).section);
  size_t end = position_of(*text.chunk(replaced.last - 1).section) + 1;
  if (starts_there(begin, replaced.first) && !is_section_boundary(text.chunk(replaced.first - 1), *added.front()))
    --begin;
  if (starts_there(end, replaced.last) && !is_section_boundary(*added.back(), text.chunk(replaced.last))) ++end;
  return std::span(sections_).subspan(begin, end - begin);
}

void Module::replace(ChunkedText& text, ChunkRange replaced, ChunkedText::Chunks added) {
  assert(replaced.first < replaced.last && !added.empty());
  const bool is_inner = is_inner_edit(text, replaced, added, definitions_);
  if (std::optional<LocalEdit> small = is_inner ? as_local_edit(text, replaced, added) : std::nullopt)
    return local_edit(text, replaced, std::move(added), std::move(*small));
  const auto old = sections_touched(text, replaced, added);
  const Section::Place place{old.front()->place.is_first, old.back()->place.is_last};
  const ChunkRange inserted{replaced.first, replaced.first + added.size()};
  const ChunkRange rebuilt{old.front()->chunks.front()->index,
                           old.back()->chunks.back()->index + 1 + inserted.last - replaced.last};

  std::vector<Fingerprint> before;
  for (const auto& section : old)
    definitions_.remove(is_inner ? inner_code_range(text, replaced) : CodeRange::of(*section), before);
  if (const uint32_t gained = is_inner ? labels_gained(text, replaced, added) : 0)
    definitions_.renumber_blocks({inner_code_range(text, replaced).code.stop, {}}, gained);

  text.splice(replaced.first, replaced.last, std::move(added));
  Sections made = make_sections(text, rebuilt, place);

  std::vector<Fingerprint> after;
  after.reserve(before.size());
  for (const auto& section : made)
    definitions_.add(is_inner ? inner_code_range(text, inserted) : CodeRange::of(*section), id_count(), &after);
  definitions_.settle();
  std::vector<Id> redefined;
  add_difference(before, after, redefined);
  std::ranges::copy(redefined, std::back_inserter(changes_.redefined));
  swap_in(old, std::move(made));
  if (place.is_first) reread_declarations();
  follow_definitions(text, inserted, redefined, place.is_first);
  // Only now are the extended instructions encoded.
  if (place.is_first)
    std::exchange(debug_sources_, DebugSources(*sections_.front(), definitions_))
        .add_differences(debug_sources_, changes_.redefined);
}

void Module::local_edit(ChunkedText& text, ChunkRange replaced, ChunkedText::Chunks added, LocalEdit local_edit) {
  Section& section = *sections_[position_of(*local_edit.section)];
  const size_t position = replaced.first - section.chunks.front()->index;
  std::vector<Chunk*> chunks;
  for (const auto& chunk : added) chunks.push_back(chunk.get());

  std::vector<Fingerprint> before;
  definitions_.remove(inner_code_range(text, replaced), before);
  text.splice(replaced.first, replaced.last, std::move(added));
  section.local_edit(position, replaced.last - replaced.first, chunks);
  std::vector<Fingerprint> after;
  definitions_.add(inner_code_range(text, {replaced.first, replaced.first + chunks.size()}), id_count(), &after);
  definitions_.settle();

  std::vector<Id> redefined;
  add_difference(before, after, redefined);
  follow_definitions(text, {replaced.first, replaced.first + chunks.size()}, redefined, false);
  if (std::ranges::count(changes_.added, &section) > 0) {
    std::ranges::copy(redefined, std::back_inserter(changes_.redefined));
    return;
  }
  auto kept = std::ranges::find(changes_.local_edits, &section, &LocalEdit::section);
  if (kept == changes_.local_edits.end()) kept = changes_.local_edits.insert(kept, {&section});
  std::ranges::copy(redefined, std::back_inserter(kept->redefined));
  std::ranges::copy(local_edit.results, std::back_inserter(kept->results));
  kept->changes_phis = kept->changes_phis || local_edit.changes_phis;
}

void Module::swap_in(std::span<std::unique_ptr<Section>> old, Sections made) {
  for (const auto& section : old) {
    if (std::erase(changes_.added, section.get()) == 0) changes_.removed.push_back(section.get());
    std::erase(changes_.reencoded, section.get());
    const auto local_edit = std::ranges::find(changes_.local_edits, section.get(), &LocalEdit::section);
    if (local_edit == changes_.local_edits.end()) continue;
    std::ranges::copy(local_edit->redefined, std::back_inserter(changes_.redefined));
    changes_.local_edits.erase(local_edit);
  }
  for (const auto& section : made) changes_.added.push_back(section.get());
  if (made.size() == old.size()) {
    std::ranges::move(made, old.begin());
    return;
  }
  const auto at = sections_.begin() + (old.data() - sections_.data());
  sections_.insert(sections_.erase(at, at + std::ssize(old)), std::make_move_iterator(made.begin()),
                   std::make_move_iterator(made.end()));
}

DefinitionOf Module::definition_of() const {
  return [this](Id id) { return definitions_[id] ? definitions_[id].inst() : Inst(); };
}

// Brings up to date what is worked out from definitions: the words that rest on a type or a set, and then the table of
// types, which reads constants.
void Module::follow_definitions(ChunkedText& text, ChunkRange inserted, std::span<const Id> redefined,
                                bool has_new_declarations) {
  const auto is_or_was_type = [&](Id id) {
    return types_.find(id) || (definitions_[id] && definitions_[id].inst().is(trait::type));
  };
  const bool touches_types = has_new_declarations || std::ranges::any_of(redefined, is_or_was_type);
  for (size_t i = inserted.first; i < inserted.last; ++i) encode_pending(text.chunk(i), definition_of());
  if (!touches_types && redefined.empty()) return;
  std::vector<Id> sorted(redefined.begin(), redefined.end());
  std::ranges::sort(sorted);
  const auto has_changed = [&](const EncodingBasis& basis) {
    return (touches_types || std::ranges::binary_search(sorted, basis.id)) && is_outdated(basis, definition_of());
  };
  for (size_t i = first_chunk().index; i <= last_chunk().index; ++i)
    if (Chunk& chunk = text.chunk(i); std::ranges::any_of(chunk.bases, has_changed)) {
      encode_pending(chunk, definition_of());
      changes_.reencoded.push_back(chunk.section);
    }
  if (touches_types)
    std::exchange(types_, TypeTable(sections_, definitions_, decorations_, facts_))
        .add_differences(types_, changes_.redefined);
}

void Module::reread_declarations() {
  const Facts facts = std::exchange(facts_, read_facts(*sections_.front(), origin_));
  changes_.facts = changes_.facts || facts != facts_;
  std::exchange(decorations_, Decorations(*sections_.front())).add_differences(decorations_, changes_.redefined);
}

}  // namespace spvflow
