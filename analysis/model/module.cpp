#include "analysis/model/module.h"

#include <algorithm>
#include <cassert>

namespace spvflow {
namespace {

bool is_section_boundary(const Chunk& before, const Chunk& after) {
  return before.closes_function() || after.opens_function();
}

std::vector<std::unique_ptr<Section>> make_sections(ChunkedText& text, ChunkRange range, Section::Place of_all) {
  std::vector<std::unique_ptr<Section>> made;
  std::vector<Chunk*> chunks;
  for (size_t i = range.first; i < range.last; ++i) {
    chunks.push_back(&text.chunk(i));
    const bool is_last = i + 1 == range.last;
    if (!is_last && !is_section_boundary(text.chunk(i), text.chunk(i + 1))) continue;
    made.push_back(
        std::make_unique<Section>(chunks, Section::Place{of_all.is_first && made.empty(), of_all.is_last && is_last}));
    chunks.clear();
  }
  return made;
}

// Most edits leave a function's id, its ends and its number of blocks alone, and so all its other definitions.
bool is_inner_edit(const ChunkedText& text, ChunkRange replaced, const ChunkedText::Chunks& added) {
  const Chunk& first = text.chunk(replaced.first);
  const Chunk& last = text.chunk(replaced.last - 1);
  const Section& section = *first.section;
  if (section.place.is_first || !section.is_function() || last.section != &section) return false;
  uint32_t labels = first.labels_above;
  for (const auto& chunk : added) {
    if (chunk->size() == 0 || chunk->opens_function() != (chunk == added.front() && first.opens_function()) ||
        chunk->closes_function() != (chunk == added.back() && last.closes_function()) ||
        (chunk->opens_function() && Inst(chunk.get(), 0).result() != section.function_id()))
      return false;
    labels += chunk->labels;
  }
  return labels == last.labels_above + last.labels;
}

// Chunks that lie inside one function.
Passage inner_passage(const ChunkedText& text, ChunkRange chunks) {
  const Chunk& first = text.chunk(chunks.first);
  const Chunk* below = text.chunk(chunks.last - 1).next_in_section;
  return {{Inst(&first, 0), below ? Inst(below, 0) : Inst()},
          first.section->function_id(),
          BlockId(first.labels_above - 1)};
}

// Both lists are in text order, so what differs lies between their common start and their common end.
void add_difference(std::span<const Signature> before, std::span<const Signature> after, std::vector<Id>& ids) {
  const auto same_start = static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  before = before.subspan(same_start);
  after = after.subspan(same_start);
  const auto same_end = static_cast<size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
  for (const auto side : {before, after})
    for (const Signature& signature : side.first(side.size() - same_end)) ids.push_back(signature.id);
}

}  // namespace

size_t Module::position_of(const Section& section) const {
  const auto start = [](const auto& some) { return some->chunks.front()->index; };
  return static_cast<size_t>(std::ranges::lower_bound(sections_, start(&section), {}, start) - sections_.begin());
}

void Module::load(ChunkedText& text, ChunkRange chunks) {
  sections_ = make_sections(text, chunks, {.is_first = true, .is_last = true});
  for (const auto& section : sections_) definitions_.add(Passage::of(*section), ids.size(), nullptr);
  definitions_.settle();
  facts_ = read_facts(*sections_.front(), origin_);
  decorations_ = Decorations(*sections_.front());
  ids_at_load_ = ids.size();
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
  const bool is_inner = is_inner_edit(text, replaced, added);
  if (std::optional<Retouch> small = is_inner ? as_retouch(text, replaced, added) : std::nullopt)
    return retouch(text, replaced, std::move(added), std::move(*small));
  const auto old = sections_touched(text, replaced, added);
  const Section::Place place{old.front()->place.is_first, old.back()->place.is_last};
  const ChunkRange inserted{replaced.first, replaced.first + added.size()};
  const ChunkRange rebuilt{old.front()->chunks.front()->index,
                           old.back()->chunks.back()->index + 1 + inserted.last - replaced.last};

  std::vector<Signature> before;
  for (const auto& section : old)
    definitions_.remove(is_inner ? inner_passage(text, replaced) : Passage::of(*section), before);

  text.splice(replaced.first, replaced.last, std::move(added));
  Sections made = make_sections(text, rebuilt, place);

  std::vector<Signature> after;
  after.reserve(before.size());
  for (const auto& section : made)
    definitions_.add(is_inner ? inner_passage(text, inserted) : Passage::of(*section), ids.size(), &after);
  definitions_.settle();
  add_difference(before, after, changes_.redefined);

  swap_in(old, std::move(made));
  if (place.is_first) reread_declarations();
}

void Module::retouch(ChunkedText& text, ChunkRange replaced, ChunkedText::Chunks added, Retouch retouch) {
  Section& section = *sections_[position_of(*retouch.section)];
  const size_t position = replaced.first - section.chunks.front()->index;
  std::vector<Chunk*> chunks;
  for (const auto& chunk : added) chunks.push_back(chunk.get());

  std::vector<Signature> before;
  definitions_.remove(inner_passage(text, replaced), before);
  text.splice(replaced.first, replaced.last, std::move(added));
  section.retouch(position, replaced.last - replaced.first, chunks);
  std::vector<Signature> after;
  definitions_.add(inner_passage(text, {replaced.first, replaced.first + chunks.size()}), ids.size(), &after);
  definitions_.settle();

  if (std::ranges::count(changes_.added, &section) > 0) return add_difference(before, after, changes_.redefined);
  auto kept = std::ranges::find(changes_.retouches, &section, &Retouch::section);
  if (kept == changes_.retouches.end()) kept = changes_.retouches.insert(kept, {&section});
  add_difference(before, after, kept->redefined);
  std::ranges::copy(retouch.results, std::back_inserter(kept->results));
  kept->changes_phis = kept->changes_phis || retouch.changes_phis;
}

void Module::swap_in(std::span<std::unique_ptr<Section>> old, Sections made) {
  for (const auto& section : old) {
    if (std::erase(changes_.added, section.get()) == 0) changes_.removed.push_back(section.get());
    const auto retouch = std::ranges::find(changes_.retouches, section.get(), &Retouch::section);
    if (retouch == changes_.retouches.end()) continue;
    std::ranges::copy(retouch->redefined, std::back_inserter(changes_.redefined));
    changes_.retouches.erase(retouch);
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

void Module::reread_declarations() {
  const Facts facts = std::exchange(facts_, read_facts(*sections_.front(), origin_));
  changes_.facts = changes_.facts || facts != facts_;
  std::exchange(decorations_, Decorations(*sections_.front())).add_differences(decorations_, changes_.redefined);
}

}  // namespace spvflow
