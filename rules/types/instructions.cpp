// Hands each instruction to the check of its types.

#include "rules/core/poison.h"
#include "rules/core/topic.h"
#include "rules/core/typing.h"
#include "rules/types/definitions.h"
#include "rules/types/id_kinds.h"
#include "rules/types/type_errors.h"

namespace spvflow {

namespace {

// Numbers, annotations, settings and branches have rules of their own.
bool has_types(const Entry& opcode) {
  return opcode.is(trait::known) && !opcode.is(trait::typed_literal | trait::line | trait::annotation | trait::merge) &&
         !is_one_of(op_of(opcode), Op::Label, Op::Branch, Op::Return, Op::FunctionEnd, Op::Capability, Op::MemoryModel,
                    Op::EntryPoint, Op::ExecutionMode, Op::ExtInstImport);
}

class TypeChecker : public Checker {
 public:
  explicit TypeChecker(const Context& context)
      : context_(context),
        typing_(context.model, context.target, context.type_checks),
        definitions_(context, typing_) {}

  void visit(Inst inst) {
    if (inst.pending()) return;
    if (inst.is(trait::control_flow)) {
      if (is_one_of(inst.op(), Op::Phi, Op::ReturnValue) && touches_poison(context_.model, inst)) return;
      if (inst.op() == Op::Phi) return definitions_.add_phi({inst});
      if (inst.op() == Op::ReturnValue) definitions_.add_return(inst);
    }
    std::optional<TypeError>& error = typing_.judge(inst, inst.op(), inst.type());
    if (!error || error->is_tolerated) check_kinds_of_ids(typing_);
    if (error && !touches_poison(context_.model, inst)) errors_.emplace_back(inst, std::move(*error));
  }

  void finish() {
    for (const auto& [inst, error] : errors_) definitions_.add(error);
    definitions_.report();
    for (const auto& [inst, error] : errors_) report_type_error(context_, typing_, inst, error);
  }

 private:
  const Context& context_;
  Typing typing_;
  DoubtedDefinitions definitions_;
  std::vector<std::pair<Inst, TypeError>> errors_;
};

}  // namespace

extern const Topic instruction_types_topic{
    .rules = {&rule::wrong_kind_of_id, &rule::type_mismatch, &rule::operand_count_mismatch, &rule::index_out_of_range,
              &rule::bad_storage_class, &rule::bad_memory_operand, &rule::bad_pointer_use, &rule::bad_image_use,
              &rule::bad_type_declaration},
    .instruction = {on<TypeChecker, Needs::SoundText>(has_types).only(in_exact_text)}};

}  // namespace spvflow
