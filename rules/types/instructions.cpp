// Hands each instruction to the check of its types.

#include <map>
#include <set>

#include "rules/core/poison.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/core/typing.h"
#include "rules/types/type_errors.h"

namespace spvflow {

namespace {

// Phis and numbers have rules of their own.
bool has_types(const Entry& opcode) {
  return opcode.is(trait::known) && !opcode.is(trait::typed_literal | trait::line) &&
         !is_one_of(op_of(opcode), Op::Phi, Op::Label, Op::Name, Op::MemberName);
}

class TypeChecker : public Checker {
 public:
  explicit TypeChecker(const Context& context)
      : context_(context), typing_(context.model, context.target, context.type_checks) {}

  void visit(Inst inst) override {
    if (context_.facts.fidelity != Fidelity::Exact || inst.pending()) return;
    if (std::optional<TypeError>& error = typing_.judge(inst, inst.op(), inst.type());
        error && !touches_poison(context_.model, inst))
      errors_.emplace_back(inst, std::move(*error));
  }

  void finish() override {
    blame_definitions();
    for (const auto& [inst, error] : errors_) report_type_error(context_, typing_, inst, error);
  }

 private:
  // A value that could as well have the type that every one of its uses wants is wrong where it is defined.
  void blame_definitions() {
    struct Doubt {
      size_t first;  // of the errors
      int agreeing_uses = 0;
    };
    std::map<Id, Doubt> doubts;
    for (size_t i = 0; i < errors_.size(); ++i)
      if (const TypeError& error = errors_[i].second;
          error.wanted_operand && context_.model.definition(error.at.id()).block())
        if (Doubt& doubt = doubts.try_emplace(error.at.id(), Doubt{i}).first->second;
            errors_[doubt.first].second.wanted_operand == error.wanted_operand)
          --doubt.agreeing_uses;
    if (doubts.empty()) return;
    for (const Inst inst : context_.section.code)
      for (const Id id : inst.used_ids())
        if (const auto doubt = doubts.find(id); doubt != doubts.end()) ++doubt->second.agreeing_uses;
    for (const auto& [id, doubt] : doubts)
      if (doubt.agreeing_uses == 0) blame_definition(context_.model.definition(id).inst(), errors_[doubt.first].second);
  }

  void blame_definition(Inst definition, const TypeError& of_use) {
    const Id wanted = of_use.wanted_operand;
    if (!typing_.has_checks(definition) || !definition.is(trait::needs_block) ||
        typing_.judge(definition, definition.op(), definition.type()) ||
        typing_.judge(definition, definition.op(), wanted))
      return;
    const std::string name = context_.name(definition.result());
    context_
        .report(rule::type_mismatch, result_type_of(definition), "{} is given the type {}, but is used only as {}",
                name, type_in_words(context_.model, definition.type()), type_in_words(context_.model, wanted))
        .note(of_use.at, of_use.message)
        .fix([definition, name, type = context_.name(wanted)](Fixer& fixer) {
          fixer.offer(fmt::format("Give {} the type {}", name, type), Safety::Unsafe)
              .replace(result_type_of(definition), type);
        })
        .poisons(definition.result());
  }

  const Context& context_;
  Typing typing_;
  std::vector<std::pair<Inst, TypeError>> errors_;
};

}  // namespace

extern const Topic instruction_types_topic{
    .rules = {&rule::wrong_kind_of_id, &rule::type_mismatch, &rule::operand_count_mismatch, &rule::index_out_of_range,
              &rule::bad_storage_class, &rule::bad_memory_operand, &rule::bad_pointer_use, &rule::bad_image_use,
              &rule::bad_type_declaration},
    .instruction = {on<TypeChecker>(has_types, Needs::SoundText)}};

}  // namespace spvflow
