#include "tests/support/interpreter.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "tests/support/tangles.h"

namespace spvflow::testing {
namespace {

constexpr size_t most_stores = 60;
constexpr size_t most_steps_between_stores = 1500;
constexpr size_t most_calls_deep = 16;
constexpr uint32_t cells_a_variable = 4;  // room for a short array
constexpr std::array<uint32_t, 4> usual_settings{0, 1, 3, 77777};

struct Line {
  std::string result;
  std::string opcode;
  std::vector<std::string> operands;
};

// A pointer is the index of a cell. None is what OpUndef gives.
using Value = std::optional<uint32_t>;
using Values = std::map<std::string, Value>;

struct Stop {
  Run::Ending ending;
};

void require(bool has_meaning) {
  if (!has_meaning) throw Stop{Run::Ending::Undefined};
}

uint32_t known(Value value) {
  if (!value) throw Stop{Run::Ending::Undefined};
  return *value;
}

const std::map<std::string, std::function<uint32_t(uint32_t, uint32_t)>>& binary_operations() {
  static const std::map<std::string, std::function<uint32_t(uint32_t, uint32_t)>> all{
      {"OpIAdd", std::plus()},
      {"OpISub", std::minus()},
      {"OpIMul", std::multiplies()},
      {"OpBitwiseAnd", std::bit_and()},
      {"OpShiftRightLogical", [](uint32_t a, uint32_t b) { return a >> (b % 32); }},
      {"OpIEqual", std::equal_to()},
      {"OpULessThan", std::less()},
      {"OpSLessThan", [](uint32_t a, uint32_t b) { return static_cast<int32_t>(a) < static_cast<int32_t>(b); }}};
  return all;
}

class Program {
 public:
  explicit Program(const std::string& module) {
    std::istringstream text(module);
    for (std::string line; std::getline(text, line);) {
      std::istringstream rest(line.substr(0, line.find(';')));
      std::vector<std::string> words{std::istream_iterator<std::string>(rest), {}};
      if (words.empty()) continue;
      const ptrdiff_t opcode = words.size() > 2 && words[1] == "=" ? 2 : 0;
      lines_.push_back(
          {opcode == 0 ? "" : words[0], *(words.begin() + opcode), {words.begin() + opcode + 1, words.end()}});
      if (opcode != 0 && !line_of_.emplace(words[0], lines_.size() - 1).second) is_whole_ = false;
    }
    is_whole_ = is_whole_ && is_well_formed();
  }

  Trace trace(uint32_t setting, uint32_t invocation) {
    invocation_ = invocation;
    trace_.emplace();
    if (!tangles_) tangles_.emplace(outlines());
    tangles_->restart();
    trace_->ending = run(setting).ending;
    return *std::exchange(trace_, std::nullopt);
  }

  Run run(uint32_t setting) {
    setting_ = setting;
    run_ = {};
    globals_.clear();
    cells_.clear();
    steps_ = 0;
    moment_.clear();
    try {
      require(is_whole_);
      for (size_t at = 0; lines_.at(at).opcode != "OpFunction"; ++at) declare(lines_[at], globals_);
      global_cells_ = cells_.size();
      call("%main", {}, 0);
    } catch (const Stop& stop) {
      run_.ending = stop.ending;
    } catch (const std::logic_error&) {  // an operand or an id that is not there, or a number that is none
      run_.ending = Run::Ending::Undefined;
    }
    return run_;
  }

 private:
  // Every block is opened and closed, and every branch stays in its function.
  bool is_well_formed() const {
    static const std::set<std::string> terminators{
        "OpBranch", "OpBranchConditional", "OpSwitch", "OpReturn", "OpReturnValue", "OpKill", "OpUnreachable"};
    std::set<std::string> labels;
    std::set<std::string> targets;
    bool in_function = false;
    bool in_block = false;
    for (const Line& line : lines_) {
      const bool ends_block = terminators.contains(line.opcode);
      const bool needs_no_block = line.opcode == "OpLabel" || line.opcode.starts_with("OpFunction");
      const bool is_in_place = line.opcode == "OpFunctionCall" ? in_block : in_block != needs_no_block;
      if (!line.opcode.starts_with("Op") || std::ranges::count(line.operands, "=") > 0 ||
          (!is_in_place && (in_function || ends_block)))
        return false;
      if (line.opcode == "OpLabel") labels.insert(line.result);
      if (line.opcode.starts_with("OpBranch") || line.opcode == "OpSwitch")
        for (size_t i = line.opcode == "OpBranch" ? 0 : 1; i < line.operands.size(); ++i)
          if (line.operands[i].starts_with('%')) targets.insert(line.operands[i]);
      if (line.opcode == "OpFunctionEnd" &&
          !std::ranges::includes(std::exchange(labels, {}), std::exchange(targets, {})))
        return false;
      in_function = line.opcode == "OpFunction" || (in_function && line.opcode != "OpFunctionEnd");
      in_block = line.opcode == "OpLabel" || (in_block && !ends_block);
    }
    return !in_function && labels.empty();
  }

  std::map<std::string, TangleTracker::Block> outlines() const {
    std::map<std::string, TangleTracker::Block> blocks;
    std::string label;
    for (const Line& line : lines_) {
      if (line.opcode == "OpLabel") label = line.result;
      TangleTracker::Block& block = blocks[label];
      if (line.opcode.ends_with("Merge")) block.merge = line.operands.at(0);
      if (line.opcode == "OpLoopMerge") block.continue_target = line.operands.at(1);
      if (line.opcode.starts_with("OpBranch") || line.opcode == "OpSwitch")
        for (size_t i = line.opcode == "OpBranch" ? 0 : 1; i < line.operands.size(); ++i)
          if (line.operands[i].starts_with('%')) block.targets.push_back(line.operands[i]);
    }
    return blocks;
  }

  Value value_of(const std::string& id, const Values& locals) const {
    return locals.contains(id) ? locals.at(id) : globals_.at(id);
  }

  // False if the line declares no value.
  bool declare(const Line& line, Values& values) {
    if (line.opcode == "OpConstant") {
      values[line.result] = static_cast<uint32_t>(std::stoll(line.operands.at(1), nullptr, 0));
    } else if (line.opcode == "OpConstantTrue" || line.opcode == "OpConstantFalse" || line.opcode == "OpConstantNull") {
      values[line.result] = line.opcode == "OpConstantTrue" ? 1 : 0;
    } else if (line.opcode.starts_with("OpSpecConstant")) {
      values[line.result] = line.opcode == "OpSpecConstant" ? setting_ : setting_ % 2;
    } else if (line.opcode == "OpUndef") {
      values[line.result] = std::nullopt;
    } else if (line.opcode == "OpVariable") {
      const std::string& storage = line.operands.at(1);
      const Value blank = storage == "Function" ? Value() : storage == "Input" ? invocation_ : 0;
      const Value first = line.operands.size() > 2 ? value_of(line.operands[2], values) : blank;
      values[line.result] = cells_.size();
      cells_.insert(cells_.end(), cells_a_variable, first);
    } else {
      return false;
    }
    return true;
  }

  void store(uint32_t cell, Value value) {
    cells_.at(cell) = value;
    if (cell >= global_cells_) return;
    run_.stores.push_back(known(value));
    steps_ = 0;
    if (run_.stores.size() == most_stores) throw Stop{Run::Ending::Endless};
  }

  void compute(const Line& line, Values& locals, size_t depth) {
    const auto operand = [&](size_t index) { return value_of(line.operands.at(index), locals); };
    const std::string& opcode = line.opcode;
    if (const auto operation = binary_operations().find(opcode); operation != binary_operations().end()) {
      const Value a = operand(1);
      const Value b = operand(2);
      locals[line.result] = a && b ? Value(operation->second(*a, *b)) : std::nullopt;
    } else if (opcode == "OpLogicalNot") {
      locals[line.result] = operand(1) ? Value(1 - known(operand(1))) : std::nullopt;
    } else if (opcode == "OpSelect") {
      locals[line.result] = operand(1) ? operand(known(operand(1)) != 0 ? 2 : 3) : std::nullopt;
    } else if (opcode == "OpCopyObject") {
      locals[line.result] = operand(1);
    } else if (opcode == "OpAccessChain") {
      require(known(operand(2)) < cells_a_variable);
      locals[line.result] = known(operand(1)) + known(operand(2));
    } else if (opcode == "OpLoad") {
      locals[line.result] = cells_.at(known(operand(1)));
    } else if (opcode == "OpStore") {
      store(known(operand(0)), operand(1));
    } else if (opcode == "OpFunctionCall") {
      std::vector<Value> arguments;
      for (size_t i = 2; i < line.operands.size(); ++i) arguments.push_back(operand(i));
      const size_t outside = moment_.size();
      moment_.push_back({line.result});
      if (trace_) tangles_->call(line.result);
      locals[line.result] = call(line.operands.at(1), arguments, depth + 1);
      if (trace_) tangles_->come_back();
      moment_.resize(outside);
    } else if (opcode.ends_with("Barrier")) {
      if (trace_) trace_->instances.push_back({tangles_->declared(), tangles_->widest()});
    } else {
      require(declare(line, locals) || opcode.ends_with("Merge") || opcode.ends_with("Line"));
    }
    if (locals.contains(line.result)) record(line.result, locals[line.result]);
  }

  void record(const std::string& id, Value value) {
    if (!trace_ || !value) return;
    std::string moment;
    for (const Period& period : moment_) moment += period.start + ":" + std::to_string(period.round) + " ";
    trace_->values[id][moment].push_back(*value);
  }

  void keep_time(const std::string& block) {
    ++trace_->visits[block];
    tangles_->enter(block);
    if (!moment_.empty() && moment_.back().end == block) moment_.pop_back();
    size_t at = line_of_.at(block) + 1;
    while (lines_.at(at).opcode != "OpLoopMerge" && lines_[at].opcode != "OpLabel" &&
           lines_[at].opcode != "OpFunctionEnd")
      ++at;
    if (lines_[at].opcode != "OpLoopMerge") return;
    if (moment_.empty() || moment_.back().start != block) moment_.push_back({block, lines_[at].operands.at(0)});
    ++moment_.back().round;
  }

  // Empty if the line is no branch.
  std::string target_of(const Line& line, const Values& locals) const {
    if (line.opcode == "OpBranch") return line.operands.at(0);
    if (line.opcode != "OpBranchConditional" && line.opcode != "OpSwitch") return "";
    const uint32_t subject = known(value_of(line.operands.at(0), locals));
    if (line.opcode == "OpBranchConditional") return line.operands.at(subject != 0 ? 1 : 2);
    for (size_t i = 2; i < line.operands.size(); i += 2)
      if (static_cast<uint32_t>(std::stoll(line.operands[i], nullptr, 0)) == subject) return line.operands.at(i + 1);
    return line.operands.at(1);
  }

  // All phis of a block take their values at once. Returns the line after them.
  size_t enter(const std::string& block, const std::string& from, Values& locals) {
    size_t at = line_of_.at(block);
    require(lines_[at].opcode == "OpLabel");
    if (trace_) keep_time(block);
    Values arrived;
    for (++at; lines_.at(at).opcode == "OpPhi" || lines_[at].opcode.ends_with("Line"); ++at) {
      const std::vector<std::string>& operands = lines_[at].operands;
      if (lines_[at].opcode != "OpPhi") continue;
      require(std::ranges::count(operands, from) == 1);
      const auto parent = static_cast<size_t>(std::ranges::find(operands, from) - operands.begin());
      arrived[lines_[at].result] = value_of(operands.at(parent - 1), locals);
    }
    for (const auto& [id, value] : arrived) record(id, locals[id] = value);
    return at;
  }

  Value call(const std::string& function, const std::vector<Value>& arguments, size_t depth) {
    size_t at = line_of_.at(function);
    require(lines_[at++].opcode == "OpFunction" && depth < most_calls_deep);
    Values locals;
    for (const Value argument : arguments) {
      const std::string& parameter = lines_.at(at++).result;
      record(parameter, locals[parameter] = argument);
    }
    std::string block = lines_.at(at).result;
    for (at = enter(block, "", locals);;) {
      const Line& line = lines_.at(at++);
      if (line.opcode == "OpReturn") return std::nullopt;
      if (line.opcode == "OpReturnValue") return value_of(line.operands.at(0), locals);
      if (line.opcode == "OpKill") throw Stop{Run::Ending::Killed};
      if (const std::string target = target_of(line, locals); target.empty()) {
        compute(line, locals, depth);
      } else {
        if (++steps_ > most_steps_between_stores) throw Stop{Run::Ending::Endless};
        at = enter(target, block, locals);
        block = target;
      }
    }
  }

  std::vector<Line> lines_;
  std::map<std::string, size_t> line_of_;
  bool is_whole_ = true;

  // A call, or a loop that is being run.
  struct Period {
    std::string start;
    std::string end;
    size_t round = 0;
  };

  std::optional<Trace> trace_;
  std::optional<TangleTracker> tangles_;
  std::vector<Period> moment_;
  uint32_t invocation_ = 0;
  uint32_t setting_ = 0;
  Run run_;
  Values globals_;
  std::vector<Value> cells_;
  size_t global_cells_ = 0;
  size_t steps_ = 0;
};

}  // namespace

Run run_program(const std::string& module, uint32_t setting) { return Program(module).run(setting); }

std::vector<Trace> run_invocations(const std::string& module, uint32_t setting, uint32_t count) {
  Program program(module);
  std::vector<Trace> traces;
  for (uint32_t invocation = 0; invocation < count; ++invocation) traces.push_back(program.trace(setting, invocation));
  return traces;
}

bool computes_the_same(const std::string& before, const std::string& after) {
  Program old(before);
  Program changed(after);
  bool has_run = false;
  for (const uint32_t setting : usual_settings) {
    const Run run = old.run(setting);
    if (run.ending == Run::Ending::Undefined) continue;
    if (before != after && run != changed.run(setting)) return false;
    has_run = true;
  }
  return has_run;
}

bool can_be_run(const std::string& module) {
  Program program(module);
  return std::ranges::any_of(usual_settings,
                             [&](uint32_t setting) { return program.run(setting).ending != Run::Ending::Undefined; });
}

}  // namespace spvflow::testing
