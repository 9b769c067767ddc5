#pragma once

#include <variant>

#include "analysis/base/cancellation.h"
#include "rules/core/context.h"
#include "rules/core/fixer.h"
#include "rules/core/module_context.h"
#include "rules/core/poison.h"

// A check hangs on one of three hooks: an instruction, a section, or the module.
namespace spvflow {

// What an instruction must be for its check to run. Whatever fails this has a finding of its own.
enum class Needs : uint8_t {
  Nothing,
  SoundText,      // it is written as the grammar asks
  SoundOperands,  // nor does it touch poison: an id that is undefined, defined twice or damaged, or a value of such a
                  // type
};

// A check that remembers something from one instruction to the next. One is made for each section that has an
// instruction for it. It has a `visit(Inst)`, and may have a `finish()` of its own.
class Checker {
 public:
  Checker() = default;
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker() = default;

  static void finish() {}
};

// Which opcodes a hook is for.
struct Opcodes {
  Opcodes(std::initializer_list<Op> ops) : listed(ops) {}
  Opcodes(Traits any) : traits(any) {}                       // NOLINT(google-explicit-constructor)
  Opcodes(bool (*accepts)(const Entry&)) : test(accepts) {}  // NOLINT(google-explicit-constructor)

  // Raw words and lines of text come as an entry with no name.
  static bool all(const Entry& /*opcode*/) { return true; }

  bool wanted(const Entry& opcode) const {
    if (test) return test(opcode);
    return opcode.is(traits) || (opcode.is(trait::known) && std::ranges::find(listed, op_of(opcode)) != listed.end());
  }

  std::vector<Op> listed;
  Traits traits = 0;
  bool (*test)(const Entry&) = nullptr;
};

// Calls `visit` with each instruction of the runs, while `context` says where that stands. False if it was cancelled.
template <class Visit>
[[gnu::always_inline]] inline bool walk_code(std::span<const InstRange> runs, Context& context, Visit visit) {
  for (const InstRange run : runs) {
    context.enter(run);
    for (const Inst inst : run) {
      if (inst.op() == Op::Label) {
        context.enter_next_block();
        if (constexpr uint32_t often = 256; context.block.value % often == often - 1 && is_cancelled()) return false;
      }
      visit(inst);
      if (inst.is(trait::terminator)) context.is_past_terminator = true;
    }
  }
  return true;
}

// The instructions that one Checker is for.
struct CheckerInput {
  std::span<const InstRange> runs;
  Context& context;
  const Opcodes& opcodes;
  Needs needs;
  std::span<const uint8_t> wants_opcode;  // by an opcode's number; `opcodes` decides for any other

  [[gnu::always_inline]] bool has(Inst inst) const {
    const auto number = static_cast<size_t>(inst.op());
    if (number < wants_opcode.size() ? wants_opcode[number] == 0 : !opcodes.wanted(inst.opcode())) return false;
    return needs == Needs::Nothing ||
           (inst.sound() && (needs == Needs::SoundText || !touches_poison(context.model, inst)));
  }
};

// Reads the instruction and the definitions of its operands, so it runs again after an edit near those.
struct InstructionHook {
  Opcodes opcodes;
  Needs needs;
  void (*check)(const Context&, Inst) = nullptr;
  void (*run_checker)(CheckerInput) = nullptr;
  bool (*applies)(const Context&) = nullptr;

  // The check runs only in sections for which this holds. It is asked once in each.
  InstructionHook only(bool (*where)(const Context&)) && {
    applies = where;
    return std::move(*this);
  }
};

inline bool in_vulkan(const Context& context) { return context.target.is_vulkan(); }
inline bool in_exact_text(const Context& context) { return context.facts.fidelity == Fidelity::Exact; }
inline bool in_whole_modules(const Context& context) { return context.facts.is_whole(); }
template <spv::Capability... Any>
bool with_capability(const Context& context) {
  return (context.facts.declares(Any) || ...);
}

inline InstructionHook on(Opcodes opcodes, void (*check)(const Context&, Inst), Needs needs = Needs::SoundOperands) {
  return {std::move(opcodes), needs, check};
}

template <std::derived_from<Checker> Own>
InstructionHook on(Opcodes opcodes, Needs needs = Needs::SoundOperands) {
  return {std::move(opcodes), needs, nullptr, [](CheckerInput input) {
            Own checker(input.context);
            const auto visit = [&](Inst inst) {
              if (input.has(inst)) checker.visit(inst);
            };
            if (walk_code(input.runs, input.context, visit)) checker.finish();
          }};
}

// At each label, unless raw words hide the blocks. The check may read the whole block.
template <void (*Check)(const Context&, BlockId)>
InstructionHook on_blocks() {
  return on(
      {Op::Label},
      [](const Context& context, Inst /*label*/) {
        if (!context.function.is_opaque()) Check(context, context.block);
      },
      Needs::Nothing);
}

// For a function, or for a run of declarations.
struct SectionHook {
  enum class Reads : uint8_t {
    Anything,  // so it runs again after any edit there
    Graph,     // and text only to word a finding
  };

  void (*check)(const Context&) = nullptr;
  Reads reads = Reads::Anything;
};

// What it may read, and so when it runs again, goes with the context that it takes.
using ModuleHook = std::variant<void (*)(const DeclarationsContext&), void (*)(const ModuleContext&)>;

// A check of types for what a signature cannot say, and the opcodes that it is for.
struct TypeHook {
  std::vector<Op> opcodes;
  TypeCheck check;
};

// The rules of one file, and the checks that report them. Each topic is named in rules/engine/topics.inc.
struct Topic {
  std::vector<const Rule*> rules;
  std::vector<TypeHook> types;  // one instruction hook runs these, after the signature, and reports the first error
  std::vector<InstructionHook> instruction;
  std::vector<SectionHook> section;
  std::vector<ModuleHook> module;
  bool leaves_demands = false;  // see Context::demand
};

}  // namespace spvflow
