#include "analysis/model/module.h"

#include <algorithm>

namespace spvflow {
namespace {

bool is_section_boundary(const Chunk& before, const Chunk& after) {
  return before.closes_function() || after.opens_function();
}

bool keeps_blocks(const ChunkedText& text, size_t first, size_t last, const ChunkedText::Chunks& added) {
  int64_t gained = 0;
  for (size_t i = first; i < last; ++i) gained -= text.chunk(i).labels;
  for (const auto& chunk : added) {
    if (chunk->opens_function() || chunk->closes_function()) return false;
    gained += chunk->labels;
  }
  return gained == 0;
}

// The chunks [first, last), which lie inside one function.
Passage inner_passage(const ChunkedText& text, size_t first, size_t last) {
  const Section& section = *text.chunk(first).section;
  Passage passage{{Inst(&text.chunk(first), 0), Inst(&text.chunk(last), 0)}, section.function_id(), {}};
  for (size_t i = section.chunks.front()->index; i < first; ++i) passage.block.value += text.chunk(i).labels;
  return passage;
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

std::vector<std::unique_ptr<Section>> Module::make_sections(ChunkedText& text, size_t first, size_t last,
                                                            bool starts_module, bool ends_module) const {
  std::vector<std::unique_ptr<Section>> made;
  std::vector<Chunk*> chunks;
  for (size_t i = first; i < last; ++i) {
    chunks.push_back(&text.chunk(i));
    if (i + 1 < last && !is_section_boundary(text.chunk(i), text.chunk(i + 1))) continue;
    made.push_back(
        std::make_unique<Section>(*this, chunks, starts_module && made.empty(), ends_module && i + 1 == last));
    chunks.clear();
  }
  return made;
}

void Module::load(ChunkedText& text, size_t first, size_t last) {
  sections_ = make_sections(text, first, last, true, true);
  for (const auto& section : sections_) definitions_.add(Passage::of(*section), ids.size(), nullptr);
  definitions_.settle();
  facts_ = read_facts(*sections_.front(), sections_.size() > 1);
  ids_at_load_ = ids.size();
}

size_t Module::position_of(const Section& section) const {
  const auto start = [](const auto& some) { return some->chunks.front()->index; };
  return static_cast<size_t>(std::ranges::lower_bound(sections_, start(&section), {}, start) - sections_.begin());
}

void Module::replace(ChunkedText& text, size_t first, size_t last, ChunkedText::Chunks added) {
  size_t begin = position_of(*text.chunk(first).section);
  size_t end = position_of(*text.chunk(last - 1).section) + 1;
  // A neighbour joins in where the edit took away the OpFunction or OpFunctionEnd that kept it apart.
  if (begin > 0 && sections_[begin]->chunks.front()->index == first &&
      !is_section_boundary(text.chunk(first - 1), *added.front()))
    --begin;
  if (end < sections_.size() && sections_[end]->chunks.front()->index == last &&
      !is_section_boundary(*added.back(), text.chunk(last)))
    ++end;
  const size_t first_chunk = sections_[begin]->chunks.front()->index;
  const size_t last_chunk = sections_[end - 1]->chunks.back()->index + 1 + added.size() - (last - first);

  // Most edits leave a function's first chunk, its end and its number of blocks alone, and so all its other
  // definitions.
  const size_t added_count = added.size();
  const bool is_inner = end == begin + 1 && begin > 0 && sections_[begin]->is_function() && first > first_chunk &&
                        last <= sections_[begin]->chunks.back()->index && keeps_blocks(text, first, last, added);
  std::vector<Signature> before;
  for (const auto& section : std::span(sections_).subspan(begin, end - begin)) {
    definitions_.remove(is_inner ? inner_passage(text, first, last) : Passage::of(*section), before);
    if (std::erase(changes_.added, section.get()) == 0) changes_.removed.push_back(section.get());
  }
  text.splice(first, last, std::move(added));
  auto made = make_sections(text, first_chunk, last_chunk, begin == 0, end == sections_.size());
  std::vector<Signature> after;
  after.reserve(before.size());
  for (const auto& section : made) {
    definitions_.add(is_inner ? inner_passage(text, first, first + added_count) : Passage::of(*section), ids.size(),
                     &after);
    changes_.added.push_back(section.get());
  }
  definitions_.settle();
  add_difference(before, after, changes_.redefined);

  const auto old = sections_.begin() + static_cast<ptrdiff_t>(begin);
  if (made.size() == end - begin) {
    std::ranges::move(made, old);
  } else {
    sections_.insert(sections_.erase(old, old + static_cast<ptrdiff_t>(end - begin)),
                     std::make_move_iterator(made.begin()), std::make_move_iterator(made.end()));
  }
  if (begin == 0) {
    Facts facts = read_facts(*sections_.front(), sections_.size() > 1);
    changes_.facts = changes_.facts || facts != facts_;
    facts_ = std::move(facts);
  }
}

}  // namespace spvflow
