#include "analysis/model/definitions.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/base/sorting.h"

namespace spvflow {
namespace {

template <class Visit>
[[gnu::always_inline]] inline void for_each_definition(const CodeRange& code_range, Visit visit) {
  BlockId block = code_range.block;
  for (const Inst inst : code_range.code) {
    if (!inst.is(trait::result_written) && inst.op() != Op::Label && inst.op() != Op::RawWords) continue;
    if (inst.op() == Op::Label) block = BlockId(block.value + 1);
    const bool is_unsound = !inst.sound() || inst.op() >= Op::PlainText;
    const Definition definition{
        .code = &inst.code(),
        .block = block,
        .type = inst.type(),
        .traits = (inst.traits() & ~Definition::has_rivals) | (is_unsound ? Definition::unsound : 0),
        .index = static_cast<uint16_t>(inst.index()),
        .op = inst.op()};
    if (const Id id = inst.result()) visit(id, definition);
    if (inst.op() == Op::RawWords) [[unlikely]]
      for (const Id id : inst.used_ids()) visit(id, definition);
  }
}

Fingerprint fingerprint_of(Id id, const Definition& definition, Id function) {
  const Inst inst = definition.inst();
  uint64_t hash = static_cast<uint64_t>(inst.op()) << 2 | (definition.block ? 2U : 0U) | (inst.sound() ? 1U : 0U);
  const auto mix = [&](uint64_t value) { hash = (hash ^ value) * 0x9E3779B97F4A7C15U + (hash >> 29); };
  mix(function.value);
  mix(inst.damaged() ? 1 : 0);
  mix(inst.type().value);
  // The Model shows the operands of these, and of no other value.
  if (inst.is(trait::type | trait::constant) || inst.op() == Op::ExtInstImport || inst.op() == Op::Function ||
      (inst.is(trait::extended) && !definition.block))
    mix(std::hash<std::string_view>{}(Span(inst).text()));
  return {id, hash};
}

}  // namespace

const Definition Definitions::none_{};

std::span<const Definition> Definitions::all(Id id) const {
  const Definition& first = (*this)[id];
  if (first.contested()) return contested_.at(id.value);
  return {&first, first ? size_t{1} : size_t{0}};
}

void Definitions::add_rival(Id id, Definition definition) {
  std::vector<Definition>& rivals = contested_[id.value];
  if (!first_[id].contested()) rivals.push_back(first_[id]);
  rivals.push_back(definition);
  first_[id].set_contested(true);
  unsettled_.push_back(id);
}

void Definitions::add(const CodeRange& code_range, size_t id_count, std::vector<Fingerprint>* fingerprints) {
  if (size_ < id_count) first_.resize(size_ = id_count, none_);
  for_each_definition(code_range, [this, first = first_.data()](Id id, const Definition& definition) {
    if (first[id.value]) [[unlikely]]
      return add_rival(id, definition);
    first[id.value] = definition;
  });
  if (fingerprints)
    for_each_definition(code_range, [&](Id id, const Definition& definition) {
      fingerprints->push_back(fingerprint_of(id, definition, code_range.function));
    });
}

void Definitions::remove(const CodeRange& code_range, std::vector<Fingerprint>& fingerprints) {
  std::vector<Id> contested;
  std::unordered_set<const Code*> chunks;
  for_each_definition(code_range, [&](Id id, const Definition& definition) {
    fingerprints.push_back(fingerprint_of(id, definition, code_range.function));
    if (first_[id].contested()) {
      contested.push_back(id);
      chunks.insert(definition.code);
    } else {
      first_[id] = Definition();
    }
  });
  sort_each_once(contested);
  for (const Id id : contested) {
    std::erase_if(contested_[id.value], [&](const Definition& rival) { return chunks.contains(rival.code); });
    unsettled_.push_back(id);
  }
}

void Definitions::renumber_blocks(InstRange code, uint32_t gained) {
  for_each_definition({code}, [&](Id id, const Definition& /*unnumbered*/) { first_[id].block.value += gained; });
}

void Definitions::settle() {
  if (unsettled_.empty()) return;
  sort_each_once(unsettled_);
  for (const Id id : unsettled_) {
    std::vector<Definition>& rivals = contested_[id.value];
    std::ranges::sort(rivals, {}, [](const Definition& rival) {
      return std::tuple(rival.op == Op::RawWords, rival.code->index, rival.index);
    });
    for (Definition& rival : rivals) rival.set_contested(rivals.size() > 1);
    first_[id] = rivals.empty() ? Definition{} : rivals.front();
    if (rivals.size() <= 1) contested_.erase(id.value);
  }
  unsettled_.clear();
}

}  // namespace spvflow
