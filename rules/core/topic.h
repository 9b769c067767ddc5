#pragma once

#include <variant>

#include "rules/core/context.h"
#include "rules/core/fixer.h"
#include "rules/core/module_context.h"

// A check hangs on one of three hooks: an instruction, a section, or the module.
namespace spvflow {

// What an instruction must be for its check to run. Whatever fails this has a finding of its own.
enum class Needs : uint8_t {
  Nothing,
  SoundText,      // it is written as the grammar asks
  SoundOperands,  // nor does it touch poison: an id that is undefined, defined twice or damaged, or a value of such a
                  // type
};

// A check that remembers something from one instruction to the next. One is made for each pass over a section.
class Checker {
 public:
  Checker() = default;
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  virtual ~Checker() = default;

  virtual void visit(Inst inst) = 0;
  virtual void finish() {}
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

// Reads the instruction and the definitions of its operands, so it runs again after an edit near those.
struct InstructionHook {
  Opcodes opcodes;
  Needs needs;
  void (*check)(const Context&, Inst) = nullptr;
  std::unique_ptr<Checker> (*start)(const Context&) = nullptr;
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
  return {std::move(opcodes), needs, nullptr,
          [](const Context& context) -> std::unique_ptr<Checker> { return std::make_unique<Own>(context); }};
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
