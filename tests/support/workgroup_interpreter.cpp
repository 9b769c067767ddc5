#include "tests/support/workgroup_interpreter.h"

#include "tests/support/generator.h"

namespace spvflow::testing {
namespace {

using Word = uint32_t;

int32_t as_signed(Word word) { return static_cast<int32_t>(word); }

// The programs divide and shift only by small positive constants.
const std::map<std::string, Word (*)(Word, Word)> word_operations = {
    {"OpIAdd", [](Word a, Word b) -> Word { return a + b; }},
    {"OpISub", [](Word a, Word b) -> Word { return a - b; }},
    {"OpIMul", [](Word a, Word b) -> Word { return a * b; }},
    {"OpUDiv", [](Word a, Word b) -> Word { return a / b; }},
    {"OpUMod", [](Word a, Word b) -> Word { return a % b; }},
    {"OpSDiv", [](Word a, Word b) -> Word { return as_signed(a) / as_signed(b); }},
    {"OpSRem", [](Word a, Word b) -> Word { return as_signed(a) % as_signed(b); }},
    {"OpSMod", [](Word a, Word b) -> Word { return (as_signed(a) % as_signed(b) + b) % b; }},
    {"OpShiftLeftLogical", [](Word a, Word b) -> Word { return a << b; }},
    {"OpShiftRightLogical", [](Word a, Word b) -> Word { return a >> b; }},
    {"OpShiftRightArithmetic", [](Word a, Word b) -> Word { return as_signed(a) >> b; }},
    {"OpBitwiseAnd", [](Word a, Word b) -> Word { return a & b; }},
    {"OpBitwiseOr", [](Word a, Word b) -> Word { return a | b; }},
    {"OpBitwiseXor", [](Word a, Word b) -> Word { return a ^ b; }},
    {"OpLogicalAnd", [](Word a, Word b) -> Word { return a & b; }},
    {"OpLogicalOr", [](Word a, Word b) -> Word { return a | b; }},
    {"OpIEqual", [](Word a, Word b) -> Word { return a == b; }},
    {"OpINotEqual", [](Word a, Word b) -> Word { return a != b; }},
    {"OpULessThan", [](Word a, Word b) -> Word { return a < b; }},
    {"OpUGreaterThan", [](Word a, Word b) -> Word { return a > b; }},
    {"OpUGreaterThanEqual", [](Word a, Word b) -> Word { return a >= b; }},
    {"OpSLessThan", [](Word a, Word b) -> Word { return as_signed(a) < as_signed(b); }},
    {"OpSLessThanEqual", [](Word a, Word b) -> Word { return as_signed(a) <= as_signed(b); }}};

}  // namespace

struct WorkgroupInterpreter::State {
  uint32_t invocation;
  uint32_t settings;
  uint32_t barriers = 0;
  std::vector<Word> values;  // of a variable, what it holds; of a pointer into %tile, its index
  std::vector<bool> is_in_tile;
  InvocationTrace trace;

  void define(size_t id, Word value) {
    values[id] = value;
    if (!trace.first_values[id]) trace.first_values[id] = value;
  }
  void access(size_t pointer, TileAccess::Kind kind) {
    trace.accesses.push_back({invocation, barriers, values[pointer], kind, pointer});
  }
};

WorkgroupInterpreter::WorkgroupInterpreter(const std::string& module) {
  static const std::map<std::string, Kind> kinds = {{"OpConstant", Kind::Constant},
                                                    {"OpSpecConstant", Kind::Setting},
                                                    {"OpVariable", Kind::Variable},
                                                    {"OpLabel", Kind::Label},
                                                    {"OpPhi", Kind::Phi},
                                                    {"OpLogicalNot", Kind::Not},
                                                    {"OpSelect", Kind::Select},
                                                    {"OpAccessChain", Kind::Chain},
                                                    {"OpLoad", Kind::Load},
                                                    {"OpStore", Kind::Store},
                                                    {"OpAtomicIAdd", Kind::Atomic},
                                                    {"OpControlBarrier", Kind::Barrier},
                                                    {"OpFunctionCall", Kind::Call},
                                                    {"OpBranch", Kind::Branch},
                                                    {"OpBranchConditional", Kind::Conditional},
                                                    {"OpReturn", Kind::Return},
                                                    {"OpReturnValue", Kind::Return}};
  uint32_t settings = 0;
  for (const std::string& text : split(module, '\n')) {
    const std::vector<std::string> words = split(text, ' ');
    if (words.empty()) continue;
    const size_t first = words.size() > 2 && words[1] == "=" ? 2 : 0;
    Line line{.result = first > 0 ? intern(words[0]) : 0};
    for (size_t i = first + 1; i < words.size(); ++i)
      if (words[i].starts_with('%')) line.ids.push_back(intern(words[i]));
    if (kinds.contains(words[first])) line.kind = kinds.at(words[first]);
    if (word_operations.contains(words[first])) {
      line.kind = Kind::Binary;
      line.compute = word_operations.at(words[first]);
    }
    if (line.kind == Kind::Constant) line.literal = static_cast<Word>(std::stoul(words.back()));
    if (line.kind == Kind::Setting) line.literal = settings++;
    if (line.kind == Kind::Label || words[first] == "OpFunction") line_of_[line.result] = lines_.size();
    lines_.push_back(std::move(line));
  }
}

void WorkgroupInterpreter::execute(const Line& line, State& state) const {
  const auto operand = [&](size_t position) { return state.values[line.ids[position]]; };
  switch (line.kind) {
    case Kind::Constant: return state.define(line.result, line.literal);
    case Kind::Setting: return state.define(line.result, state.settings >> 2 * line.literal & 3);
    case Kind::Variable: return state.define(line.result, line.ids.size() > 1 ? operand(1) : 0);
    case Kind::Binary: return state.define(line.result, line.compute(operand(1), operand(2)));
    case Kind::Not: return state.define(line.result, operand(1) ^ 1);
    case Kind::Select: return state.define(line.result, operand(operand(1) != 0 ? 2 : 3));
    case Kind::Chain: state.is_in_tile[line.result] = true; return state.define(line.result, operand(2));
    case Kind::Load:
      return state.is_in_tile[line.ids[1]] ? state.access(line.ids[1], TileAccess::Kind::Read)
                                           : state.define(line.result, operand(1));
    case Kind::Store:
      return state.is_in_tile[line.ids[0]] ? state.access(line.ids[0], TileAccess::Kind::Write)
                                           : state.define(line.ids[0], operand(1));
    case Kind::Atomic: return state.access(line.ids[1], TileAccess::Kind::Atomic);
    case Kind::Barrier: ++state.barriers; return;
    case Kind::Call:
      state.define(lines_[line_of_.at(line.ids[1]) + 1].result, operand(2));
      return state.define(line.result, call(line.ids[1], state));
    default: return;
  }
}

// No block of these programs has two phis.
uint32_t WorkgroupInterpreter::call(size_t function, State& state) const {
  size_t block = 0;
  size_t previous = 0;
  for (size_t at = line_of_.at(function);;) {
    const Line& line = lines_[at++];
    if (line.kind == Kind::Return) return line.ids.empty() ? 0 : state.values[line.ids[0]];
    if (line.kind == Kind::Branch) at = line_of_.at(line.ids[0]);
    if (line.kind == Kind::Conditional) at = line_of_.at(line.ids[state.values[line.ids[0]] != 0 ? 1 : 2]);
    if (line.kind == Kind::Label) {
      previous = block;
      ++state.trace.visits[block = line.result];
    }
    for (size_t parent = 2; line.kind == Kind::Phi && parent < line.ids.size(); parent += 2)
      if (line.ids[parent] == previous) state.define(line.result, state.values[line.ids[parent - 1]]);
    execute(line, state);
  }
}

InvocationTrace WorkgroupInterpreter::run(uint32_t invocation, uint32_t settings, uint32_t noise) const {
  const size_t ids = numbers_.size();
  State state{invocation,
              settings,
              0,
              std::vector<Word>(ids),
              std::vector<bool>(ids),
              {{}, std::vector<uint32_t>(ids), std::vector<std::optional<Word>>(ids)}};
  for (size_t at = 0; at < line_of_.at(number_of("%helper")); ++at) execute(lines_[at], state);
  state.values[number_of("%index")] = invocation;
  state.values[number_of("%noise")] = noise;
  call(number_of("%main"), state);
  return std::move(state.trace);
}

}  // namespace spvflow::testing
