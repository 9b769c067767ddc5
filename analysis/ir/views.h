#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <algorithm>

#include "analysis/ir/inst.h"
#include "analysis/ir/number.h"

// Typed views of instructions: the one place that knows where an operand stands. A view of a damaged instruction may
// give operands that are absent.
namespace spvflow {

inline Operand result_type_of(Inst inst) { return {inst, 0}; }

template <class Enum>
[[gnu::always_inline]] inline bool names(Operand operand, Enum enumerant) {
  return operand.number() == static_cast<uint32_t>(enumerant);
}

// What the words of an OpTypeInt or an OpTypeFloat say; none for any other instruction.
std::optional<NumberType> number_declared_by(std::span<const uint32_t> words);

// Whether an operand has to be a block's label.
bool is_label_operand(Operand operand);

struct Phi {
  struct Incoming {
    Operand value;
    Operand parent;

    bool operator==(const Incoming&) const = default;
  };

  Inst inst;

  // Whole pairs only.
  auto incoming() const {
    return operands_from(inst, 2, 2) | std::views::transform([](Operand parent) { return *pair_with(parent); });
  }
  // None unless the operand is a phi's value or parent.
  static std::optional<Incoming> pair_with(Operand operand) {
    if (operand.inst.op() != Op::Phi || operand.position == 0) return std::nullopt;
    const uint32_t parent = operand.position + operand.position % 2;
    return Incoming{{operand.inst, parent - 1}, {operand.inst, parent}};
  }
};

// Any terminator. A slot counts its targets: true then false, or the default then the cases.
struct Terminator {
  Inst inst;

  // The condition, the selector or the value returned.
  Operand subject() const { return {inst, 0}; }
  bool is_return() const { return inst.op() == Op::Return || inst.op() == Op::ReturnValue; }
  size_t target_count() const;
  Operand target(size_t slot) const;
  auto targets() const {
    return std::views::iota(size_t{0}, target_count()) |
           std::views::transform([*this](size_t slot) { return target(slot); });
  }
  // Of a switch's slot other than the default.
  Operand literal(size_t slot) const { return {inst, static_cast<uint32_t>(2 * slot)}; }
  auto literals() const { return operands_from(inst, 2, 2); }
  auto weights() const { return operands_from(inst, 3); }
};

// OpLoopMerge or OpSelectionMerge.
struct Merge {
  Inst inst;

  bool is_loop() const { return inst.op() == Op::LoopMerge; }
  Operand merge_block() const { return {inst, 0}; }
  Operand continue_target() const { return {inst, 1}; }
  auto labels() const { return operands_from(inst, 0) | std::views::take(is_loop() ? 2 : 1); }
  Operand controls() const { return {inst, is_loop() ? 2U : 1U}; }
  bool has(spv::LoopControlMask control) const { return controls().has(control); }
  Operand iteration_multiple() const;
};

struct FunctionHeader {
  Inst inst;

  Operand return_type() const { return {inst, 0}; }
  Operand function_type() const { return {inst, 2}; }
};

struct Call {
  Inst inst;

  Operand callee() const { return {inst, 1}; }
  auto arguments() const { return operands_from(inst, 2); }
};

struct Load {
  Inst inst;

  Operand pointer() const { return {inst, 1}; }
};

// OpAccessChain or OpInBoundsAccessChain.
struct AccessChain {
  Inst inst;

  Operand base() const { return {inst, 1}; }
};

// OpVariable or OpUntypedVariableKHR.
struct Variable {
  Inst inst;

  Operand storage_class() const { return {inst, 1}; }
  Operand initializer() const { return {inst, inst.op() == Op::Variable ? 2U : 3U}; }
};

// OpConstant or OpSpecConstant.
struct NumberConstant {
  Inst inst;

  Operand literal() const { return {inst, 1}; }
};

// OpExtInstImport or OpExtension.
struct Import {
  Inst inst;

  Operand name() const { return {inst, 0}; }
};

// OpExtInst and its variants.
struct Extended {
  static constexpr uint32_t first_argument = 3;

  Inst inst;

  Operand set() const { return {inst, 1}; }
  Operand instruction() const { return {inst, 2}; }
  auto arguments() const { return operands_from(inst, first_argument); }
  // Null if its set does not have it, or is not known.
  const Entry* entry() const {
    return instruction().kind() == WordKind::ExtendedName
               ? inst.set().instructions.find(instruction().number().value_or(0))
               : nullptr;
  }
  std::optional<GLSLstd450> as_glsl() const {
    return inst.set().name == SetName::Glsl ? instruction().as<GLSLstd450>() : std::nullopt;
  }
};

// What the instruction does: its opcode or, of an extended one, the instruction that it names.
inline const Entry& operation_of(Inst inst) {
  const Entry* extended = inst.is(trait::extended) ? Extended{inst}.entry() : nullptr;
  return extended ? *extended : inst.opcode();
}

// Arguments are the operands after the result type, and after an extended instruction's name.
inline uint32_t first_argument_of(Inst inst) {
  if (inst.is(trait::extended)) return Extended::first_argument;
  return inst.is(trait::has_type) ? 1 : 0;
}

// A name or a decoration.
struct Annotation {
  Inst inst;

  Operand target() const { return {inst, 0}; }
  // Of OpMemberName or OpMemberDecorate.
  Operand member() const { return {inst, 1}; }
  static bool is_target(Operand operand) { return operand.inst.is(trait::annotation) && operand.position == 0; }
};

// OpDecorate, OpMemberDecorate, and their forms for ids and strings.
struct Decorate {
  Inst inst;

  static bool is_one(Inst inst) {
    return inst.op() == Op::Decorate || inst.op() == Op::DecorateId || inst.op() == Op::DecorateString ||
           Decorate{inst}.is_for_member();
  }
  bool is_for_member() const {
    return inst.op() != Op::Decorate && (inst.op() == Op::MemberDecorate || inst.op() == Op::MemberDecorateString ||
                                         inst.op() == Op::MemberDecorateIdEXT);
  }
  std::optional<spv::Decoration> kind() const { return decoration().as<spv::Decoration>(); }
  Operand target() const { return {inst, 0}; }
  std::optional<uint32_t> member() const { return is_for_member() ? inst.number(1) : std::nullopt; }
  Operand decoration() const { return {inst, is_for_member() ? 2U : 1U}; }
  Operand argument(uint32_t index) const { return {inst, decoration().position + 1 + index}; }
  // Such as `OpDecorateString %x Binding 1`, which spirv-val does not count as a decoration.
  bool lacks_its_string() const {
    return (inst.op() == Op::DecorateString || inst.op() == Op::MemberDecorateString) && inst.sound() &&
           argument(0).kind() != WordKind::String;
  }
};

struct GroupDecorate {
  Inst inst;

  Operand group() const { return {inst, 0}; }
  bool is_for_members() const { return inst.op() == Op::GroupMemberDecorate; }
  auto targets() const { return operands_from(inst, 1, is_for_members() ? 2 : 1); }
  std::optional<uint32_t> member(Operand target) const {
    return is_for_members() ? inst.number(target.position + 1) : std::nullopt;
  }
};

struct ForwardPointer {
  Inst inst;

  Operand pointer() const { return {inst, 0}; }
};

struct EntryPoint {
  Inst inst;

  // Its condition stands before these operands.
  bool is_conditional() const { return inst.op() == Op::ConditionalEntryPointINTEL; }
  Operand execution_model() const { return {inst, is_conditional() ? 1U : 0U}; }
  Operand function() const { return {inst, execution_model().position + 1}; }
  Operand name() const { return {inst, execution_model().position + 2}; }
  auto interface() const { return operands_from(inst, execution_model().position + 3); }
};

inline constexpr auto opacity_micromap_mode = static_cast<spv::ExecutionMode>(6031);  // newer than the headers

struct ExecutionMode {
  Inst inst;

  Operand entry_point() const { return {inst, 0}; }
  Operand mode() const { return {inst, 1}; }
  auto arguments() const { return operands_from(inst, 2); }
};

struct MemoryModel {
  Inst inst;

  Operand addressing() const { return {inst, 0}; }
  Operand model() const { return {inst, 1}; }
};

struct Capability {
  Inst inst;

  Operand capability() const { return {inst, 0}; }
};

// `!word ...`, OpUnknown, or an opcode that the grammar lacks in a binary. The first word stands where an opcode would.
struct RawWords {
  Inst inst;

  // Nameless if the grammar has none of this number.
  const Entry& opcode() const { return inst.grammar().opcode(static_cast<Op>(inst.words()[0] & spv::OpCodeMask)); }
  // Whether the first word counts just the words that were written.
  bool is_one_instruction() const { return inst.operand_count() + 1 == inst.words()[0] >> spv::WordCountShift; }
};

}  // namespace spvflow
