#include "rules/engine/rule_search.h"

#include <algorithm>
#include <set>

#include "analysis/grammar/description.h"
#include "rules/core/topic.h"
#include "rules/engine/dispatch.h"
#include "rules/engine/registry.h"

namespace spvflow {
namespace {

// A hook or a set of examples that has more than this is not about any one of them.
constexpr size_t most_opcodes_of_a_subject = 40;
constexpr size_t most_examples_of_a_subject = 6;

bool has_whole_word(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1))
    if (at + word.size() == text.size() || !is_id_character(text[at + word.size()])) return true;
  return false;
}

bool is_about(const Topic& topic, const Entry& opcode) {
  const auto singles_it_out = [&](const InstructionHook& hook) {
    const auto is_wanted = [&](const Entry& some) { return hook.opcodes.wanted(some); };
    // A hook on labels looks at whole blocks.
    return is_wanted(opcode) && op_of(opcode) != Op::Label &&
           std::cmp_less_equal(std::ranges::count_if(built_in_grammar.opcodes.entries, is_wanted),
                               most_opcodes_of_a_subject);
  };
  return std::ranges::any_of(topic.instruction, singles_it_out) ||
         std::ranges::any_of(topic.types,
                             [&](const TypeHook& hook) { return std::ranges::count(hook.opcodes, op_of(opcode)) > 0; });
}

// The rules that many topics report, and so go with no one topic's opcodes.
std::vector<std::string_view> shared_rules_about(const Entry& opcode) {
  const auto takes = [&](WordKind kind) { return std::ranges::count(opcode.operands, kind, &OperandSpec::kind) > 0; };
  const bool has_types = opcode.is(trait::has_type) || signature_of(opcode) || takes(WordKind::Scope) ||
                         !Dispatch::of_all_topics().type_checks().of(op_of(opcode)).empty();
  const bool accesses_memory = takes(kind_of<spv::MemoryAccessMask>) || takes(WordKind::MemorySemantics);
  const std::array<std::pair<bool, std::string_view>, 9> candidates = {{
      {has_types && !opcode.is(trait::type), "type-mismatch"},
      {opcode.is(trait::type), "bad-type-declaration"},
      {accesses_memory, "bad-memory-operand"},
      {opcode.name.starts_with("OpImage"), "bad-image-use"},
      {takes(kind_of<spv::GroupOperation>), "bad-group-operation"},
      {stages_running(opcode) != stage::all, "wrong-stage"},
      {!opcode.availability.capabilities.empty(), "missing-capability"},
      {!opcode.availability.extensions.empty(), "missing-extension"},
      {opcode.availability.first_version > 0, "wrong-version"},
  }};
  std::vector<std::string_view> names;
  for (const auto& [applies, name] : candidates)
    if (applies) names.push_back(name);
  return names;
}

std::set<const Rule*> rules_about(const Entry& opcode) {
  std::set<const Rule*> rules;
  std::set<const Rule*> with_example;
  for (const Rule* rule : all_rules()) {
    if (has_whole_word(rule->summary, opcode.name) || has_whole_word(rule->reason, opcode.name)) rules.insert(rule);
    if (has_whole_word(rule->example, opcode.name)) with_example.insert(rule);
  }
  if (with_example.size() <= most_examples_of_a_subject) rules.merge(with_example);
  for (const Topic* topic : all_topics())
    if (is_about(*topic, opcode)) rules.insert(topic->rules.begin(), topic->rules.end());
  for (const std::string_view name : shared_rules_about(opcode)) rules.insert(find_rule(name));
  // These hold of any instruction.
  if (rules.empty()) rules = {find_rule("misplaced-instruction"), find_rule("section-order")};
  return rules;
}

std::string as_rule_name(std::string_view words) {
  std::string name(words);
  for (char& c : name) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    if (c == ' ' || c == '_') c = '-';
  }
  return name;
}

}  // namespace

std::vector<const Rule*> search_rules(std::string_view words) {
  const std::string part = as_rule_name(words);
  if (const Rule* rule = find_rule(part)) return {rule};
  const Entry* opcode = built_in_grammar.opcodes.find(words);
  const std::set<const Rule*> about = opcode ? rules_about(*opcode) : std::set<const Rule*>();
  std::vector<const Rule*> found;
  std::ranges::copy_if(all_rules(), std::back_inserter(found), [&](const Rule* rule) {
    return opcode ? about.contains(rule) : rule->name.find(part) != std::string_view::npos;
  });
  return found;
}

}  // namespace spvflow
