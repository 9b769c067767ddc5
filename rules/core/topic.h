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

// A check that remembers something from one instruction to the next. One is made for each section where its hook
// applies. It has a `visit(Inst)`, and may have a `finish()` of its own.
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

// Extensions' opcodes come from this number on, and are rare. The tables of a walk have one place for them all.
inline constexpr size_t rare_opcodes = 511;
template <class T>
using OpcodeTable = std::array<T, rare_opcodes + 1>;
inline size_t place_in_table(Op op) { return std::min(static_cast<size_t>(op), rare_opcodes); }

// Calls `visit` with each instruction of the runs, while `context` says in which block that stands. It passes over
// those that `stops_at` refuses, which must take every label. False if it was cancelled.
template <class StopsAt, class Visit>
[[gnu::always_inline]] inline bool walk_code(std::span<const InstRange> runs, Context& context, StopsAt stops_at,
                                             Visit visit) {
  for (const InstRange run : runs) {
    context.enter(run);
    for (const Inst inst : run) {
      if (!stops_at(inst.op())) continue;
      if (constexpr uint32_t often = 256;
          inst.op() == Op::Label && ++context.block.value % often == often - 1 && is_cancelled())
        return false;
      visit(inst);
    }
  }
  return true;
}

// What an opcode is to a Checker.
enum class Interest : uint8_t {
  None,
  Wanted,
  Ask,  // the table cannot tell
  OnlyCounted,
};

// The instructions that one Checker is for.
struct CheckerInput {
  std::span<const InstRange> runs;
  Context& context;
  const Opcodes& opcodes;
  const OpcodeTable<Interest>& interests;
};

// Reads the instruction and the definitions of its operands, so it runs again after an edit near those.
struct InstructionHook {
  Opcodes opcodes;
  Needs needs;
  void (*check)(const Context&, Inst) = nullptr;
  void (*run_checker)(const CheckerInput&) = nullptr;
  bool (*applies)(const Context&) = nullptr;

  // The check runs only in sections for which this holds. It is asked once in each.
  InstructionHook only(bool (*where)(const Context&)) && {
    applies = where;
    return std::move(*this);
  }
};

inline bool has_phis(const Context& context) { return !context.function.phis().empty(); }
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

template <std::derived_from<Checker> Own, Needs Needed>
  requires(Needed != Needs::SoundOperands)
InstructionHook on(Opcodes opcodes) {
  return {
      std::move(opcodes), Needed, nullptr, [](const CheckerInput& input) {
        Own checker(input.context);
        const auto interest_in = [&interests = input.interests](Op op) { return interests[place_in_table(op)]; };
        const auto stops_at = [&](Op op) { return interest_in(op) != Interest::None; };
        const auto visit = [&](Inst inst) {
          const Interest interest = interest_in(inst.op());
          if ((interest == Interest::Wanted || (interest == Interest::Ask && input.opcodes.wanted(inst.opcode()))) &&
              (Needed == Needs::Nothing || inst.sound()))
            checker.visit(inst);
        };
        if (walk_code(input.runs, input.context, stops_at, visit)) checker.finish();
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
