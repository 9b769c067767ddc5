// What a variable pointer may point to. That depends on where it comes from, so pointers are followed through phis,
// calls and variables, in the modules that have the capability.

#include <map>

#include "rules/core/type_words.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode varies_over_matrix{rule::bad_pointer_use, "varies-over-matrix"};
const DiagnosticCode varies_within_matrix{rule::bad_pointer_use, "varies-within-matrix"};
const DiagnosticCode varies_over_blocks{rule::bad_pointer_use, "varies-over-blocks"};
const DiagnosticCode varies_between_buffers{rule::bad_pointer_use, "varies-between-buffers"};
const DiagnosticCode length_through_varying{rule::bad_pointer_use, "length-through-variable-pointer"};

// What is known of a pointer, or of the pointers that a variable holds. Each id is one of perhaps several, or none.
struct PointerOrigin {
  bool varies = false;
  Id matrix_chain;    // an access chain into a matrix that it comes from
  Id block_array;     // a variable with an array of blocks that it points to as a whole
  Id variable;        // that it points into
  Id other_variable;  // likewise

  bool operator==(const PointerOrigin&) const = default;

  void join(const PointerOrigin& from) {
    varies = varies || from.varies;
    if (!matrix_chain) matrix_chain = from.matrix_chain;
    if (!block_array) block_array = from.block_array;
    for (const Id id : {from.variable, from.other_variable}) {
      if (!variable) variable = id;
      if (!other_variable && id != variable) other_variable = id;
    }
  }
};

class VariablePointerCheck {
 public:
  explicit VariablePointerCheck(const ModuleContext& context)
      : context_(context), model_(context.module, *context.module.sections().front()) {}

  void run() {
    const Model::Untracked untracked(model_);
    for (const auto& section : context_.module.sections())
      for (const Inst inst : section->code)
        if (inst.known() && inst.sound() && !inst.is(trait::computes | trait::annotation)) read(inst);
    propagate();
    for (const Inst inst : judged_)
      if (judge(inst)) return;
  }

 private:
  // A pointer or what a function returns; or, if the flag is set, the pointers that a variable holds.
  using Node = std::pair<Id, bool>;
  struct Link {
    Node to;
    bool is_to_part;
  };

  bool may_vary_as(Type type) const { return type.is_pointer() && may_vary(model_.facts(), type.storage_class()); }
  Inst definition(Id id) const {
    const Definition& found = context_.module.definition(id);
    return found.reliable() && found.inst().sound() ? found.inst() : Inst();
  }
  void link(Id from, Id to, bool is_to_part = false) { links_[{from, false}].push_back({{to, false}, is_to_part}); }

  Node contents_of(Id pointer) const {
    for (int length = 0; length < most_access_chains_followed; ++length) {
      const Inst inst = definition(pointer);
      if (!inst || (!AnyAccessChain{inst}.is_one() && inst.op() != Op::CopyObject)) break;
      pointer = AnyAccessChain{inst}.base().id();
    }
    return {pointer, true};
  }

  bool enters_matrix(AnyAccessChain chain) const {
    Type type = chain.is_untyped() ? model_.type(chain.base_type().id()) : model_.type_of(chain.base().id()).inner();
    for (const Operand index : chain.indexes()) {
      if (type.op() == Op::TypeMatrix) return true;
      const uint64_t member = model_.constant(index.id()).bits().value_or(0);
      type = type.op() == Op::TypeStruct ? model_.type(type.member_id(member)) : type.inner();
    }
    // An untyped pointer to a matrix is also one to its first column.
    return chain.is_untyped() && type.op() == Op::TypeMatrix;
  }

  void read_arguments(Call call) {
    Inst parameter = definition(call.callee().id());
    if (!parameter || parameter.op() != Op::Function) return;
    for (const Operand argument : call.arguments()) {
      ++parameter;
      while (parameter && parameter.is(trait::line)) ++parameter;
      if (!parameter || parameter.op() != Op::FunctionParameter) return;
      if (may_vary_as(model_.type(parameter.type()))) link(argument.id(), parameter.result());
    }
  }

  void read(Inst inst) {
    if (inst.op() == Op::FunctionCall) read_arguments({inst});
    if (inst.op() == Op::ReturnValue && may_vary_as(model_.type_of(inst.id(0))))
      link(inst.id(0), inst.section().function_id());
    if (inst.op() == Op::Store && may_vary_as(model_.type_of(inst.id(1))))
      links_[{inst.id(1), false}].push_back({contents_of(inst.id(0)), false});
    const bool gives_pointer = inst.op() != Op::Function && may_vary_as(model_.type(inst.type()));
    if (gives_pointer) read_pointer(inst);
    if (gives_pointer || is_one_of(inst.op(), Op::Load, Op::Store, Op::ArrayLength, Op::UntypedArrayLengthKHR))
      judged_.push_back(inst);
  }

  void read_pointer(Inst inst) {
    const Id id = inst.result();
    PointerOrigin& origin = origins_[{id, false}];
    const AnyAccessChain chain{inst};
    origin.varies =
        chain.has_element() || is_one_of(inst.op(), Op::Select, Op::Phi, Op::FunctionCall, Op::Load, Op::ConstantNull);
    if (inst.is(trait::variable)) {
      origin.variable = id;
      if (is_array_of_blocks(model_, data_type_of(model_, inst))) origin.block_array = id;
    } else if (chain.is_one()) {
      link(chain.base().id(), id, !chain.indexes().empty());
      if (enters_matrix(chain)) origin.matrix_chain = id;
    } else if (inst.op() == Op::Load) {
      links_[contents_of(Load{inst}.pointer().id())].push_back({{id, false}, false});
    } else if (inst.op() == Op::FunctionCall) {
      link(Call{inst}.callee().id(), id);
    } else if (is_one_of(inst.op(), Op::Select, Op::Phi, Op::CopyObject)) {
      for (const Id from : inst.operand_ids()) link(from, id);
    }
  }

  // A node changes at most once for each field of its origin.
  void propagate() {
    std::vector<Node> changed;
    changed.reserve(origins_.size());
    for (const auto& [node, origin] : origins_) changed.push_back(node);
    while (!changed.empty()) {
      const Node node = changed.back();
      changed.pop_back();
      for (const Link& link : links_[node]) {
        PointerOrigin from = origins_[node];
        if (link.is_to_part) from.block_array = {};
        PointerOrigin& to = origins_[link.to];
        const PointerOrigin before = to;
        to.join(from);
        if (to != before) changed.push_back(link.to);
      }
    }
  }

  bool varies(Id pointer) const {
    const auto found = origins_.find({pointer, false});
    return found != origins_.end() && found->second.varies;
  }

  // Each of these is true if it reports. What follows from one such pointer would only repeat it, so that ends the
  // check.
  bool judge_pointee(Inst at, Id pointer, Type pointee) {
    if (!varies(pointer)) return false;
    const Type matrix = pointee.find(holding::matrix);
    if (matrix)
      context_
          .report(varies_over_matrix, head_span(at),
                  "{} is a variable pointer, so it cannot point to a matrix or what holds one", model_.name(pointer))
          .note_definition(matrix.id(), "the matrix is declared here");
    return static_cast<bool>(matrix);
  }

  bool judge_pointer(Inst inst) {
    const Id id = inst.result();
    const PointerOrigin& origin = origins_[{id, false}];
    if (!origin.varies) return false;
    const Type type = model_.type(inst.type());
    const Type pointee = type.op() == Op::TypePointer ? type.inner() : Type();
    if (origin.block_array || is_array_of_blocks(model_, pointee)) {
      context_.report(varies_over_blocks, head_span(inst),
                      "{} is a variable pointer, so it cannot point to an array of blocks; index the array first",
                      model_.name(id));
    } else if (origin.matrix_chain) {
      context_
          .report(varies_within_matrix, head_span(inst), "{} is a variable pointer, so it cannot point into a matrix",
                  model_.name(id))
          .note_definition(origin.matrix_chain, "this leads into the matrix");
    } else if (origin.other_variable && is_one_of(inst.op(), Op::Select, Op::Phi) &&
               !model_.facts().declares(spv::Capability::VariablePointers)) {
      context_.report(varies_between_buffers, head_span(inst),
                      "{} may point into {} or {}; a choice between buffers needs the capability VariablePointers",
                      model_.name(id), model_.name(origin.variable), model_.name(origin.other_variable));
    } else {
      const AnyAccessChain chain{inst};
      return judge_pointee(inst, id, chain.is_untyped() ? reached_by(chain) : pointee);
    }
    return true;
  }

  Type reached_by(AnyAccessChain chain) const {
    Type type = model_.type(chain.base_type().id());
    for (const Operand index : chain.indexes())
      type = type.op() == Op::TypeStruct ? model_.type(type.member_id(model_.constant(index.id()).bits().value_or(0)))
                                         : type.inner();
    return type;
  }

  bool judge(Inst inst) {
    if (is_one_of(inst.op(), Op::ArrayLength, Op::UntypedArrayLengthKHR)) {
      const Operand pointer{inst, inst.op() == Op::ArrayLength ? 1U : 2U};
      if (!varies(pointer.id())) return false;
      context_.report(length_through_varying, pointer,
                      "{} is a variable pointer, so the length of its array is unknown", model_.name(pointer.id()));
      return true;
    }
    if (inst.op() == Op::Store) return judge_pointee(inst, inst.id(0), model_.type_of(inst.id(1)));
    if (inst.op() == Op::Load && judge_pointee(inst, inst.id(1), model_.type(inst.type()))) return true;
    return varies(inst.result()) && judge_pointer(inst);
  }

  const ModuleContext& context_;
  Model model_;
  std::map<Node, PointerOrigin> origins_;
  std::map<Node, std::vector<Link>> links_;
  std::vector<Inst> judged_;
};

constexpr Demand::Kind traced_pointers{"that its variable pointers are followed"};

void demand_tracing(const Context& context, Inst inst) {
  if (relaxes_pointers(context.target.options)) return;
  if (has_no_address(context.facts, context.model.type(inst.type()))) context.demand({&traced_pointers, Op::Nop});
}

void check_variable_pointers(const ModuleContext& context) {
  if (context.module.facts().variable_pointers &&
      std::ranges::count(demands_of(context.module, context.calls), &traced_pointers, &Demand::kind) > 0)
    VariablePointerCheck(context).run();
}

}  // namespace

extern const Topic variable_pointers_topic{
    .instruction = {on({Op::Select, Op::Phi, Op::FunctionCall, Op::Load, Op::PtrAccessChain,
                        Op::UntypedPtrAccessChainKHR},
                       demand_tracing, Needs::SoundText)
                        .only(with_capability<spv::Capability::VariablePointersStorageBuffer>)},
    .module = {check_variable_pointers},
    .leaves_demands = true};

}  // namespace spvflow
