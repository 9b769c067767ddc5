#include "tests/fuzz/mutator.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ir/views.h"
#include "analysis/model/document.h"
#include "rules/engine/reference.h"

namespace spvflow::testing {
namespace {

bool take_like_operands(const Entry& a, const Entry& b) {
  const auto shape = [](const OperandSpec& spec) { return std::pair(spec.kind, spec.quantifier); };
  return std::ranges::equal(a.operands, b.operands, {}, shape, shape);
}

class Mutator {
 public:
  Mutator(Random& random, const std::string& example)
      : random_(random), example_(example), document_(example_module(example), FileHint{.origin = Origin()}) {
    // An example may lose its first line break.
    const size_t skipped = example.starts_with('\n') ? 1 : 0;
    start_ = static_cast<uint32_t>(document_.text().whole().rfind(example.substr(skipped)) - skipped);
    for (const auto& section : module().sections())
      for (const Inst inst : section->code) {
        if (!inst.known() || !inst.sound()) continue;
        if (inst.result()) definitions_.push_back(inst);
        if (const Range range = document_.range(inst);
            range.begin >= start_ + skipped && range.end <= start_ + example.size())
          own_.push_back(inst);
      }
  }

  std::string run() {
    using Mutation = void (Mutator::*)(Inst);
    constexpr std::array<Mutation, 10> mutations = {
        &Mutator::change_operand, &Mutator::change_operand, &Mutator::change_operand, &Mutator::change_opcode,
        &Mutator::drop,           &Mutator::move,           &Mutator::copy,           &Mutator::split_block,
        &Mutator::add_selection,  &Mutator::add_loop};
    constexpr int most_tries = 32;
    for (int tries = 0; tries < most_tries && !own_.empty(); ++tries) {
      (this->*random_.pick(mutations))(random_.pick(own_));
      std::ranges::sort(edits_, {}, &Edit::range);
      if (std::string result = edited(example_, std::exchange(edits_, {})); result != example_) return result;
    }
    return example_;
  }

 private:
  const Module& module() const { return *document_.modules().front(); }

  void replace(Span span, std::string text) {
    const Range range = document_.range(span);
    edits_.push_back({{range.begin - start_, range.end - start_}, std::move(text)});
  }
  void insert_before(Inst inst, const std::string& lines) {
    const Span span = inst;
    replace({span.chunk, span.begin, span.begin}, lines + "\n");
  }
  std::string fresh_id() { return fmt::format("%m{}", random_.below(100'000)); }

  // Empty if nothing fits.
  std::string any_id(const auto& fits) {
    std::vector<Inst> fitting;
    std::ranges::copy_if(definitions_, std::back_inserter(fitting), fits);
    return fitting.empty() ? "" : module().ids().name(random_.pick(fitting).result());
  }

  std::string id_like(Id id, Inst user) {
    const Definition& old = module().definition(id);
    return any_id([&](Inst other) {
      if (other.section().is_function() && other.op() != Op::Function && other.code().section != user.code().section)
        return false;
      return !old || (other.type() == old.inst().type() && other.is(trait::type) == has(old.op, trait::type) &&
                      (other.op() == Op::Label) == (old.op == Op::Label));
    });
  }

  std::string enumerant_like(Operand operand) {
    const EntryTable& choices = built_in_grammar.kind(operand.kind()).enumerants;
    const Entry other = random_.pick(choices.entries);
    const Entry* old = choices.find(text_of(operand));
    return old && take_like_operands(*old, other) ? std::string(other.name) : "";
  }

  void change_operand(Inst inst) {
    if (inst.operand_count() == 0) return;
    const Operand operand{inst, static_cast<uint32_t>(random_.below(inst.operand_count()))};
    std::string other;
    if (operand.id()) other = id_like(operand.id(), inst);
    if (is_enumerant(operand.kind())) other = enumerant_like(operand);
    if (is_one_of(operand.kind(), WordKind::Integer, WordKind::Float, WordKind::TypedNumber))
      other = random_.pick(std::array{"0", "1", "2", "3", "4", "16", "32", "64", "2147483647"});
    if (!other.empty()) replace(operand, std::move(other));
  }

  void change_opcode(Inst inst) {
    std::vector<std::string_view> alike;
    for (const Entry& other : built_in_grammar.opcodes.entries)
      if (other.is(trait::has_result) == inst.is(trait::has_result) &&
          other.is(trait::terminator) == inst.is(trait::terminator) && !other.is(trait::vendor_tagged) &&
          take_like_operands(other, inst.opcode()))
        alike.push_back(other.name);
    if (!alike.empty()) replace(opcode_span(inst), std::string(random_.pick(alike)));
  }

  void drop(Inst inst) { replace(inst, ""); }

  void move(Inst inst) {
    const Inst below = random_.pick(own_);
    if (below == inst) return;
    drop(inst);
    insert_before(below, std::string(Span(inst).text()));
  }

  void copy(Inst inst) {
    const Span rest = opcode_span(inst).through(inst);
    insert_before(inst, (inst.result() ? fresh_id() + " = " : "") + std::string(rest.text()));
  }

  // Whether new blocks may stand between it and the instruction above.
  static bool may_start_block(Inst inst) {
    const Section& section = inst.section();
    const Inst above = section.previous(inst);
    return section.is_function() && above && !above.is(trait::terminator | trait::merge) && inst.op() != Op::Label &&
           inst.op() != Op::Phi && inst.op() != Op::LoopMerge && inst.op() != Op::FunctionParameter &&
           !inst.is(trait::variable);
  }

  // The pattern takes a condition, and then three new labels, of which the first ends it.
  void add_blocks(Inst inst,
                  fmt::format_string<const std::string&, const std::string&, std::string, std::string> pattern) {
    const std::string condition = any_id([&](Inst other) {
      return module().definition(other.type()).op == Op::TypeBool && !other.section().is_function();
    });
    if (!may_start_block(inst) || condition.empty()) return;
    const std::string last = fresh_id();
    insert_before(inst, fmt::format(pattern, condition, last, fresh_id(), fresh_id()));
    Inst label = inst;
    while (label && label.op() != Op::Label) label = inst.section().previous(label);
    for (const Inst phi : own_)
      if (label && phi.op() == Op::Phi)
        for (const Phi::Incoming pair : Phi{phi}.incoming())
          if (pair.parent.id() == label.result()) replace(pair.parent, last);
  }

  void split_block(Inst inst) { add_blocks(inst, "OpBranch {1}\n{1} = OpLabel"); }

  void add_selection(Inst inst) {
    add_blocks(
        inst, "OpSelectionMerge {1} None\nOpBranchConditional {0} {2} {1}\n{2} = OpLabel\nOpBranch {1}\n{1} = OpLabel");
  }

  void add_loop(Inst inst) {
    add_blocks(
        inst,
        "OpBranch {3}\n{3} = OpLabel\nOpLoopMerge {1} {2} None\nOpBranchConditional {0} {2} {1}\n{2} = OpLabel\nOpBranch {3}\n{1} = OpLabel");
  }

  Random& random_;
  const std::string& example_;
  Document document_;
  uint32_t start_ = 0;  // of the example, in the document
  std::vector<Inst> definitions_;
  std::vector<Inst> own_;  // the sound instructions of the example itself
  std::vector<Edit> edits_;
};

}  // namespace

std::string nearly_valid_mutation(Random& random, const std::string& example) { return Mutator(random, example).run(); }

}  // namespace spvflow::testing
