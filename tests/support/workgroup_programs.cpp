#include "tests/support/workgroup_programs.h"

#include <fmt/format.h>

#include <array>
#include <optional>

namespace spvflow::testing {
namespace {

constexpr uint32_t most_settings = 2;

class WorkgroupWriter {
 public:
  WorkgroupWriter(Random& random, Conditions conditions)
      : random_(random), has_unknowns_(conditions == Conditions::AlsoUnknown) {
    program_.invocations = random.one_in(2) ? 4 : 8;
  }

  WorkgroupProgram write() {
    say("%helper = OpFunction %uint None %helper_fn\n%argument = OpFunctionParameter %uint");
    start({"%argument"});
    statements({.is_together = false, .may_return = true}, 1);
    say("OpReturnValue {}\nOpFunctionEnd", expression(1));
    in_main_ = true;
    say("%main = OpFunction %void None %fn");
    start({});
    for (const std::string& index : {lane_, value("OpIAdd %uint {} %c{}", lane_, program_.invocations)})
      if (!random_.one_in(8)) say("OpStore {} {}", value("OpAccessChain %cell %tile {}", index), lane_);
    say("OpControlBarrier %c2 %c2 %sync");
    statements({}, 2);
    say("OpReturn\nOpFunctionEnd");
    program_.text = declarations() + code_;
    return program_;
  }

 private:
  struct Place {
    bool is_together = true;
    bool may_return = false;
    std::string exit;  // where a break or a continue may go; empty if none may
    std::string latch;
  };
  struct Condition {
    std::string id;
    bool is_uniform;
  };

  template <class... Args>
  void say(fmt::format_string<Args...> line, Args&&... args) {
    code_ += fmt::format(line, std::forward<Args>(args)...) + "\n";
  }
  template <class... Args>
  std::string value(fmt::format_string<Args...> line, Args&&... args) {
    std::string id = fresh();
    say("{} = {}", id, fmt::format(line, std::forward<Args>(args)...));
    return id;
  }
  std::string fresh() { return fmt::format("%v{}", ++ids_); }
  void label(const std::string& id) { say("{} = OpLabel", block_ = id); }
  std::string constant(size_t limit) { return fmt::format("%c{}", random_.below(limit)); }

  std::string declarations() const {
    std::string text = fmt::format(R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index %noise %tile %kept %sink
OpExecutionMode %main LocalSize {} 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%fn = OpTypeFunction %void
%helper_fn = OpTypeFunction %uint %uint
%sync = OpConstant %uint 264
)",
                                   program_.invocations);
    for (uint32_t number = 0; number <= 2 * program_.invocations; ++number)
      text += fmt::format("%c{0} = OpConstant %uint {0}\n", number);
    for (uint32_t setting = 0; setting < program_.settings; ++setting)
      text += fmt::format("%n{} = OpSpecConstant %uint 0\n", setting);
    return text + fmt::format(R"(%row = OpTypeArray %uint %c{}
%shared = OpTypePointer Workgroup %row
%cell = OpTypePointer Workgroup %uint
%input = OpTypePointer Input %uint
%local = OpTypePointer Function %uint
%private = OpTypePointer Private %uint
%index = OpVariable %input Input
%noise = OpVariable %input Input
%tile = OpVariable %shared Workgroup
%kept = OpVariable %private Private %c1
%sink = OpVariable %private Private
)",
                              2 * program_.invocations);
  }

  void start(std::vector<std::string> parameters) {
    label(fresh());
    variables_ = {value("OpVariable %local Function %c0"), value("OpVariable %local Function %c3"), "%kept"};
    lane_ = value("OpLoad %uint %index");
    values_ = std::move(parameters);
    values_.push_back(lane_);
  }

  std::string expression(size_t depth) {
    if (depth == 0 || random_.one_in(4)) {
      if (random_.one_in(4)) return value("OpLoad %uint {}", random_.pick(variables_));
      return random_.one_in(4) ? constant(program_.invocations) : random_.pick(values_);
    }
    const std::string left = expression(depth - 1);
    if (random_.one_in(3)) {
      const auto opcode = random_.pick(std::array{"UDiv", "UMod", "SDiv", "SMod", "SRem", "ShiftLeftLogical",
                                                  "ShiftRightLogical", "ShiftRightArithmetic"});
      return value("Op{} %uint {} %c{}", opcode, left, 1 + random_.below(3));
    }
    const std::string right = expression(depth - 1);
    if (random_.one_in(6)) return value("OpSelect %uint {} {} {}", comparison(0), left, right);
    return value("Op{} %uint {} {}",
                 random_.pick(std::array{"IAdd", "IAdd", "ISub", "IMul", "BitwiseXor", "BitwiseAnd", "BitwiseOr"}),
                 left, right);
  }

  std::string comparison(size_t depth) {
    const std::string left = expression(depth);
    const std::string right = random_.one_in(3) ? expression(0) : constant(program_.invocations + 1);
    const auto opcode = random_.pick(std::array{"ULessThan", "SLessThan", "UGreaterThanEqual", "SLessThanEqual",
                                                "UGreaterThan", "IEqual", "INotEqual"});
    return value("Op{} %bool {} {}", opcode, left, right);
  }

  // Empty once there are enough.
  std::string new_setting() {
    return has_unknowns_ && in_main_ && program_.settings < most_settings ? fmt::format("%n{}", program_.settings++)
                                                                          : "";
  }

  std::string noise() {
    program_.reads_noise = true;
    return value("OpLoad %uint %noise");
  }

  Condition condition() {
    if (const std::string setting = random_.one_in(2) ? new_setting() : ""; !setting.empty())
      return {value("OpULessThan %bool {} %c2", setting), true};
    if (random_.one_in(6)) return {value("OpULessThan %bool {} %c{}", lane_, program_.invocations), true};
    std::string id = has_unknowns_ && random_.one_in(4) ? value("OpULessThan %bool {} %c2", noise()) : comparison(1);
    if (random_.one_in(6)) id = value("OpLogicalNot %bool {}", id);
    if (const std::string other = random_.one_in(4) ? comparison(0) : ""; !other.empty())
      id = value("OpLogical{} %bool {} {}", random_.one_in(2) ? "And" : "Or", id, other);
    return {id, false};
  }

  std::string cell() {
    std::string index = random_.one_in(2) ? lane_ : expression(2);
    if (index != lane_ && !random_.one_in(8)) index = value("OpUMod %uint {} %c{}", index, 2 * program_.invocations);
    return value("OpAccessChain %cell %tile {}", index);
  }

  void selection(Place place, size_t depth) {
    const auto [id, is_uniform] = condition();
    const std::array<std::string, 2> arms{fresh(), fresh()};
    const std::string merge = fresh();
    say("OpSelectionMerge {} None\nOpBranchConditional {} {} {}", merge, id, arms[0], arms[1]);
    // Only some invocations would jump, and so miss the barriers after it.
    if (place.is_together && !is_uniform) place = {.is_together = false};
    std::string pairs;
    for (const std::string& arm : arms) {
      label(arm);
      const size_t known = values_.size();
      if (arm == arms[0] || random_.one_in(2)) statements(place, depth - 1);
      const std::string result = expression(0);
      values_.resize(known);
      if (arm == arms[0] && !place.exit.empty() && random_.one_in(2)) {
        say("OpBranch {}", random_.one_in(2) ? place.exit : place.latch);
      } else if (arm == arms[0] && place.may_return && random_.one_in(3)) {
        say("OpReturnValue {}", result);
      } else {
        pairs += fmt::format(" {} {}", result, block_);
        say("OpBranch {}", merge);
      }
    }
    label(merge);
    values_.push_back(value("OpPhi %uint{}", pairs));
  }

  void loop(Place place, size_t depth) {
    std::string bound = random_.one_in(2) ? new_setting() : "";
    if (bound.empty() && random_.one_in(3)) {
      bound = value("OpBitwiseAnd %uint {} %c3", has_unknowns_ && random_.one_in(3) ? noise() : lane_);
      place.is_together = false;
    }
    if (bound.empty()) bound = constant(4);
    const std::string before = block_;
    const std::string header = fresh();
    const std::string body = fresh();
    const std::string next = fresh();
    place.exit = fresh();
    place.latch = fresh();
    say("OpBranch {}", header);
    label(header);
    const std::string counter = value("OpPhi %uint %c0 {} {} {}", before, next, place.latch);
    values_.push_back(counter);
    // A barrier before the test also stands between the last round and what follows the loop.
    if (place.is_together && random_.one_in(4)) say("OpControlBarrier %c2 %c2 %sync");
    const std::string goes_on = value("OpULessThan %bool {} {}", counter, bound);
    say("OpLoopMerge {0} {1} None\nOpBranchConditional {2} {3} {0}", place.exit, place.latch, goes_on, body);
    label(body);
    const size_t known = values_.size();
    statements(place, depth - 1);
    values_.resize(known);
    say("OpBranch {}", place.latch);
    label(place.latch);
    say("{} = OpIAdd %uint {} %c1\nOpBranch {}", next, counter, header);
    label(place.exit);
  }

  void statements(const Place& place, size_t depth) {
    for (size_t count = 1 + random_.below(2 + depth); count > 0; --count) {
      const size_t kind = random_.below(depth == 0 ? 7 : 13);
      if (kind < 2) {
        say("OpStore {} {}", cell(), lane_);
      } else if (kind < 4) {
        say("OpStore %sink {}", value("OpLoad %uint {}", cell()));
      } else if (kind < 5) {
        value("OpAtomicIAdd %uint {} %c2 %c0 %c1", cell());
      } else if (kind < 7) {
        const std::string stored = expression(2);
        say("OpStore {} {}", random_.pick(variables_), stored);
      } else if (kind < 10) {
        selection(place, depth);
      } else if (kind < 12 || !in_main_) {
        loop(place, depth);
      } else {
        values_.push_back(value("OpFunctionCall %uint %helper {}", expression(1)));
      }
      if (place.is_together && !random_.one_in(4)) say("OpControlBarrier %c2 %c2 %sync");
    }
  }

  Random& random_;
  bool has_unknowns_;
  WorkgroupProgram program_;
  std::string code_;
  size_t ids_ = 0;
  bool in_main_ = false;
  std::string block_;
  std::string lane_;
  std::vector<std::string> variables_;
  std::vector<std::string> values_;  // those that dominate the code being written
};

}  // namespace

WorkgroupProgram workgroup_program(Random& random, Conditions conditions) {
  return WorkgroupWriter(random, conditions).write();
}

}  // namespace spvflow::testing
