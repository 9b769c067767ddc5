#include "analysis/query/id_suggestions.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/flow/wording.h"
#include "analysis/query/operand_fit.h"
#include "analysis/query/operands.h"

namespace spvflow {
namespace {

constexpr size_t most_suggestions = 300;
constexpr const char* unwritten = "not written yet";

// Without its `%`.
std::string typed_name(const Reader& reader, const Completion& completion, uint32_t cursor) {
  const std::string typed = reader.document.text().slice({completion.word.begin, cursor});
  return typed.starts_with('%') ? typed.substr(1) : typed;
}

void add_unwritten_labels(const Function& function, const Module& module, Operand being_typed, const std::string& typed,
                          Completion& completion) {
  std::unordered_set<uint32_t> listed;
  const auto add = [&](Operand label) {
    if (label == being_typed || !label.id() || module.definition(label.id()) || listed.size() == most_suggestions)
      return;
    std::string name = module.ids().name(label.id());
    if (name.find(typed) != std::string::npos && listed.insert(label.id().value).second)
      completion.suggestions.push_back({std::move(name), Role::Label, unwritten, {}});
  };
  for (const BlockId block : function.blocks()) {
    const Node& node = function.flow().node(block);
    if (node.exit == Exit::Unknown && function.terminator(block).inst)
      std::ranges::for_each(function.terminator(block).targets(), add);
    if (node.merge_unknown && function.merge(block).inst) std::ranges::for_each(function.merge(block).labels(), add);
  }
}

class IdSuggester {
 public:
  IdSuggester(Reader& reader, Operand operand, const OperandSpec& spec, std::string typed, Completion& completion)
      : reader_(reader),
        inst_(operand.inst),
        section_(inst_.section()),
        module_(reader.module_of(inst_)),
        model_(module_, section_),
        operand_(operand),
        spec_(spec),
        typed_(std::move(typed)),
        completion_(completion) {}

  void suggest() {
    find();
    for (const std::vector<Inst>& definitions : found_)
      for (const Inst definition : definitions)
        if (completion_.suggestions.size() < most_suggestions) completion_.suggestions.push_back(described(definition));
    completion_.is_incomplete = completion_.suggestions.size() >= most_suggestions;
    if (may_refer_forward_) keep_what_is_typed();
  }

 private:
  const Function& function() { return reader_.function(section_); }

  void find() {
    if (inst_.op() == Op::Function && operand_ == FunctionHeader{inst_}.function_type())
      return add_globals(Op::TypeFunction);
    if (inst_.is(trait::extended) && operand_ == Extended{inst_}.set()) return add_globals(Op::ExtInstImport);
    const std::optional<Phi::Incoming> pair = Phi::pair_with(operand_);
    const bool wants_function = spec_.name == "Function" || spec_.name == "Entry Point";
    const bool describes_module = inst_.is(trait::annotation | trait::setting);
    may_refer_forward_ = pair || wants_function || describes_module || is_label_operand(operand_);
    if (wants_function) return add_functions();
    if (pair) return add_phi_operands(*pair);
    if (is_label_operand(operand_)) return add_labels();
    needs_.emplace(model_, operand_, spec_);
    if (describes_module) return add_everything();
    if (spec_.kind != WordKind::ResultType && section_.is_function())
      if (const BlockId block = function().block_of(inst_)) add_dominating(block, inst_);
    add_globals();
  }

  bool is_full() const { return found_.front().size() >= most_suggestions; }

  void add(Inst definition) {
    const Id id = definition.result();
    if (!id || is_full() || (!typed_.empty() && module_.ids().name(id).find(typed_) == std::string::npos)) return;
    const Fit fit = needs_ ? needs_->fit_of(definition) : Fit::Exact;
    if (fit == Fit::Never) return;
    ++matches_;
    std::vector<Inst>& equals = found_.at(static_cast<size_t>(fit));
    if (equals.size() < most_suggestions && listed_.insert(id.value).second) equals.push_back(definition);
  }

  Suggestion described(Inst definition) {
    const Id id = definition.result();
    const Id type = definition.is(trait::type) ? id : definition.type();
    std::string detail = type ? describe_type(model_, type) : "";
    if (const std::string value = describe_constant(model_, id); !value.empty()) detail += " = " + value;
    if (definition.op() == Op::Label && definition.code().section == &section_)
      if (const auto roles = describe_roles(function(), function().block_of(definition)); !roles.empty())
        detail = roles[0];
    return {module_.ids().name(id), role_of(definition.op()), std::move(detail), {}};
  }

  // Many editors take the first suggestion on Enter or Tab, so a name that is still to be written comes before any
  // that only resembles it.
  void keep_what_is_typed() {
    completion_.is_incomplete = true;
    const std::string name = "%" + typed_;
    std::vector<Suggestion>& all = completion_.suggestions;
    if (const auto same = std::ranges::find(all, name, &Suggestion::text); same != all.end()) {
      std::rotate(all.begin(), same, same + 1);
      return;
    }
    if (!all.empty() && !typed_.empty())
      all.insert(all.begin(),
                 {name, all.front().role, module_.definition(module_.ids().find(typed_)) ? "" : unwritten, {}});
  }

  void add_globals(std::optional<Op> only = {}) {
    const Section& globals = *module_.sections().front();
    if (globals.is_function()) return;
    for (const Inst inst : globals.code) {
      if (is_full() || !inst.comes_before(inst_)) break;
      if (!only || inst.op() == only) add(inst);
    }
  }

  void add_functions() {
    for (const auto& section : module_.sections())
      if (section->is_function()) add(section->first());
  }

  void add_everything() {
    for (const auto& section : module_.sections())
      for (const Inst inst : section->code) {
        if (has_seen_enough()) return;
        add(inst);
      }
  }

  // Those still to be written and those below come first: most branches go forward.
  void add_labels() {
    const Function& blocks = function();
    const BlockId here = blocks.block_of(inst_);
    add_unwritten_labels(blocks, module_, operand_, typed_, completion_);
    for (size_t i = 1; here && i <= blocks.size() && !is_full(); ++i)
      if (const BlockId block((here.value + i) % blocks.size()); block != Graph::entry) add(blocks.block(block).label);
  }

  // With this many matches, the user will type more of the name before choosing a distant one.
  bool has_seen_enough() const { return is_full() || matches_ > 10 * most_suggestions; }

  // Nearest first, from just above `stop`, and then the parameters.
  void add_dominating(BlockId block, Inst stop) {
    const Function& blocks = function();
    const Flow& flow = blocks.flow();
    for (; block && !has_seen_enough(); stop = {}) {
      const Inst label = blocks.block(block).label;
      for (Inst inst = stop ? section_.previous(stop) : blocks.last(block); inst != label && !has_seen_enough();
           inst = section_.previous(inst))
        add(inst);
      // In dead code, structural dominance decides what is available.
      block = flow.reachable(block) ? flow.dominators().parent(block) : flow.structural_dominators().parent(block);
    }
    for (const Inst inst : InstRange{section_.first(), blocks.block(Graph::entry).label})
      if (inst.op() == Op::FunctionParameter) add(inst);
  }

  void add_phi_operands(Phi::Incoming pair) {
    constexpr size_t most_parents_searched = 8;
    const Function& blocks = function();
    const BlockId here = blocks.block_of(inst_);
    if (!here) return;
    const auto all = blocks.flow().predecessors(here);
    std::unordered_set<uint32_t> taken;
    for (const Phi::Incoming other : Phi{inst_}.incoming())
      if (other != pair) taken.insert(blocks.labelled(other.parent.id()).value);
    std::vector<BlockId> parents(all.begin(), all.end());
    std::erase_if(parents, [&](BlockId parent) { return taken.contains(parent.value); });
    if (operand_ == pair.parent) {
      // First the blocks in which the value is available.
      if (const BlockId home = model_.definition(pair.value.id()).block())
        std::ranges::stable_partition(
            parents, [&](BlockId parent) { return blocks.flow().dominators().dominates(home, parent); });
      for (const BlockId parent : parents) add(blocks.block(parent).label);
      return;
    }
    if (const BlockId named = blocks.labelled(pair.parent.id())) parents = {named};
    needs_.emplace(model_, operand_, spec_);
    parents.resize(std::min(parents.size(), most_parents_searched));
    for (const BlockId parent : parents) add_dominating(parent, {});
    add_globals();
  }

  Reader& reader_;
  Inst inst_;
  const Section& section_;
  const Module& module_;
  Model model_;
  Operand operand_;
  const OperandSpec& spec_;
  std::string typed_;
  Completion& completion_;
  std::optional<OperandNeeds> needs_;  // none where all that are looked at fit
  bool may_refer_forward_ = false;
  std::array<std::vector<Inst>, static_cast<size_t>(Fit::Never)> found_;  // by their fit
  std::unordered_set<uint32_t> listed_;
  size_t matches_ = 0;
};

}  // namespace

void suggest_ids(Reader& reader, Operand operand, const OperandSpec& spec, uint32_t cursor, Completion& completion) {
  IdSuggester(reader, operand, spec, typed_name(reader, completion, cursor), completion).suggest();
}

void suggest_results(Reader& reader, uint32_t cursor, Completion& completion) {
  const Section& section = reader.document.section_at(completion.word.begin);
  if (section.is_function())
    add_unwritten_labels(reader.function(section), reader.document.module_of(section), {},
                         typed_name(reader, completion, cursor), completion);
}

}  // namespace spvflow
