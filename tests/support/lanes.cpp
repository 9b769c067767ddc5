#include "tests/support/lanes.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>

namespace spvflow::testing {
namespace {

constexpr std::string_view lane_preamble = R"(; Version: 1.3
OpCapability Shader
OpCapability SampleRateShading
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %input
OpExecutionMode %main OriginUpperLeft
OpDecorate %input Flat
OpDecorate %input BuiltIn SampleId
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%pair = OpTypeStruct %int %int
%in = OpTypePointer Input %int
%private = OpTypePointer Private %int
%local = OpTypePointer Function %int
%local_pair = OpTypePointer Function %pair
%fn = OpTypeFunction %void
%helper = OpTypeFunction %int %int %local
%zero = OpConstant %int 0
%one = OpConstant %int 1
%two = OpConstant %int 2
%three = OpConstant %int 3
%shift = OpConstant %int 13
%prime = OpConstant %int 1640531527
%n = OpSpecConstant %int 4
%input = OpVariable %in Input
%g = OpVariable %private Private %zero
%h = OpVariable %private Private %one
)";

struct Sketch {
  struct Block {
    std::vector<size_t> targets;
    std::optional<size_t> merge;
    std::optional<size_t> latch;
  };

  size_t add() {
    blocks.emplace_back();
    return blocks.size() - 1;
  }

  std::vector<Block> blocks;
  std::vector<size_t> order;
  bool jumps_far = false;
};

// From `at` to `next`, or by one of the `jumps`.
void sketch_statements(Random& random, Sketch& sketch, size_t at, size_t next, const std::vector<size_t>& jumps,
                       size_t depth) {
  sketch.order.push_back(at);
  for (size_t count = depth == 0 ? 0 : 1 + random.below(2); count > 0; --count) {
    const size_t first = sketch.add();
    const size_t second = sketch.add();
    const size_t after = sketch.add();
    if (const size_t kind = random.below(5); kind < 2) {
      const size_t header = sketch.add();
      sketch.blocks[at].targets = {header};
      sketch.blocks[header] = {{first}, after, second};
      sketch.blocks[second].targets = {header};
      if (const size_t test = random.below(5); test < 4)
        sketch.blocks[test % 2 == 0 ? header : second].targets.push_back(after);
      sketch.order.push_back(header);
      std::vector<size_t> inside{after, second};
      if (sketch.jumps_far) inside.insert(inside.end(), jumps.begin(), jumps.end());
      sketch_statements(random, sketch, first, second, inside, depth - 1);
      sketch.order.push_back(second);
    } else if (kind == 2 && !jumps.empty()) {
      sketch.blocks[at].targets = {random.pick(jumps), after};
    } else {
      const bool has_else = random.one_in(2);
      sketch.blocks[at] = {{first, has_else ? second : after}, after, {}};
      sketch_statements(random, sketch, first, after, jumps, random.below(depth));
      if (has_else) sketch_statements(random, sketch, second, after, jumps, random.below(depth));
    }
    sketch.order.push_back(at = after);
  }
  if (random.one_in(8)) return;
  sketch.blocks[at].targets = {!jumps.empty() && random.one_in(4) ? random.pick(jumps) : next};
}

Sketch sketch_function(Random& random, Shape shape) {
  Sketch sketch;
  if (shape == Shape::Structured) {
    sketch.blocks.resize(2);
    sketch_statements(random, sketch, 0, 1, {}, 1 + random.below(3));
    sketch.order.push_back(1);
    return sketch;
  }
  if (shape == Shape::EarlyExits) {
    sketch.blocks.resize(2);
    sketch.jumps_far = true;
    sketch_statements(random, sketch, 0, 1, {1}, 2 + random.below(2));
    sketch.order.push_back(1);
    for (Sketch::Block& block : sketch.blocks) block = {block.targets};
    return sketch;
  }
  const size_t size = 3 + random.below(9);
  for (size_t block = 0; block < size; ++block) {
    sketch.order.push_back(sketch.add());
    if (block + 1 == size) break;
    std::vector<size_t>& targets = sketch.blocks[block].targets;
    targets = {std::min(size - 1, block + 1 + random.below(2))};
    for (size_t more = random.below(3); more > 0; --more) targets.push_back(1 + random.below(size - 1));
  }
  return sketch;
}

// Empty for a block that is not reached.
std::vector<std::set<size_t>> dominator_sets(const Sketch& sketch) {
  std::vector<std::set<size_t>> sets(sketch.blocks.size());
  sets[0] = {0};
  for (std::vector<size_t> due{0}; !due.empty();) {
    const size_t from = due.back();
    due.pop_back();
    for (const size_t to : sketch.blocks[from].targets) {
      std::set<size_t> narrowed = sets[from];
      narrowed.insert(to);
      if (!sets[to].empty()) std::erase_if(narrowed, [&](size_t block) { return !sets[to].contains(block); });
      if (narrowed != sets[to]) due.push_back(to);
      sets[to] = narrowed;
    }
  }
  return sets;
}

class LaneFunction {
 public:
  // Function `number` may call those before it; the last is %main.
  LaneFunction(Random& random, Shape shape, size_t number, size_t count)
      : random_(random),
        number_(number),
        is_main_(number + 1 == count),
        sketch_(sketch_function(random, shape)),
        dominators_(dominator_sets(sketch_)) {}

  std::string write() {
    if (is_main_) {
      say("%main = OpFunction %void None %fn");
    } else {
      say("%f{0} = OpFunction %int None %helper\n%arg{0} = OpFunctionParameter %int\n%out{0} = OpFunctionParameter %local",
          number_);
    }
    for (const size_t block : sketch_.order) write_block(block);
    return text_ + "OpFunctionEnd\n";
  }

 private:
  template <class... Args>
  void say(fmt::format_string<Args...> line, Args&&... args) {
    text_ += fmt::format(line, std::forward<Args>(args)...) + "\n";
  }
  std::string id(std::string_view kind, size_t block) const { return fmt::format("%{}{}_{}", kind, number_, block); }

  bool is_header(size_t block) const {
    return std::ranges::any_of(sketch_.order, [&](size_t from) {
      return dominators_[from].contains(block) && std::ranges::count(sketch_.blocks[from].targets, block) > 0;
    });
  }

  // The value of the last loop header that dominates the block, or else any.
  std::string changing_value(size_t block) {
    for (const size_t above : dominators_[block] | std::views::reverse)
      if (above != block && is_header(above) && !random_.one_in(4)) return id("v", above);
    return any_value(block);
  }

  std::string any_pointer() {
    const std::vector<std::string> all{
        "%g", "%h", id("x", 0), id("left", 0), id("right", 0), is_main_ ? id("x", 0) : fmt::format("%out{}", number_)};
    return random_.pick(all);
  }

  std::string any_value(size_t block) {
    std::string fresh = fmt::format("%t{}_{}", number_, ++temporaries_);
    const size_t kind = random_.below(24);
    if (kind < 7) {
      say("{} = OpLoad %int {}", fresh, kind < 3 ? "%input" : any_pointer());
      return fresh;
    }
    if (kind < 10 && !is_main_) return fmt::format("%arg{}", number_);
    std::vector<size_t> above(dominators_[block].begin(), dominators_[block].end());
    std::erase(above, block);
    return kind < 16 && !above.empty() ? id("v", random_.pick(above)) : "%n";
  }

  void write_variables() {
    say("{} = OpVariable %local Function %one\n{} = OpVariable %local Function", id("x", 0), id("lent", 0));
    say("{} = OpVariable %local_pair Function", id("both", 0));
    for (const auto& [name, index] : {std::pair("left", "%zero"), std::pair("right", "%one")})
      say("{0} = OpAccessChain %local {1} {2}\nOpStore {0} {2}", id(name, 0), id("both", 0), index);
  }

  // A loop's phi keeps changing, so that most loops end.
  std::string handed_over(size_t from, size_t to) {
    if (dominators_[from].contains(to)) return id("v", to);
    return dominators_[from].empty() || random_.one_in(4) ? "%two" : id("v", from);
  }

  // Empty if the block has none.
  std::string write_phi(size_t block) {
    std::string pairs;
    for (const size_t from : sketch_.order)
      if (std::ranges::count(sketch_.blocks[from].targets, block) > 0)
        pairs += fmt::format(" {} {}", handed_over(from, block), id("b", from));
    if (pairs.empty() || (!is_header(block) && random_.one_in(2))) return "";
    say("{} = OpPhi %int{}", id("p", block), pairs);
    return id("p", block);
  }

  void write_block(size_t block) {
    say("{} = OpLabel", id("b", block));
    if (block == 0) write_variables();
    std::string first = write_phi(block);
    if (first.empty()) first = changing_value(block);
    if (number_ > 0 && random_.one_in(5)) {
      say("OpStore {} {}", id("lent", 0), any_value(block));
      say("{} = OpFunctionCall %int %f{} {} {}", id("r", block), random_.below(number_), first, id("lent", 0));
      say("{} = OpLoad %int {}", id("back", block), id("lent", 0));
      first = random_.pick(std::vector<std::string>{id("r", block), id("back", block), "%n"});
    }
    const std::string second = any_value(block);
    say("{} = OpIAdd %int {} {}", id("a", block), first, second);
    say("{} = OpIMul %int {} %prime", id("m", block), id("a", block));
    say("{} = OpShiftRightLogical %int {} %shift", id("v", block), id("m", block));
    if (random_.one_in(4)) {
      const std::string pointer = any_pointer();
      say("OpStore {} {}", pointer, random_.one_in(3) ? "%three" : id("v", block));
    }
    if (random_.one_in(6)) say("OpControlBarrier %two %two %zero");
    write_ending(block);
  }

  void write_ending(size_t block) {
    const Sketch::Block& own = sketch_.blocks[block];
    std::vector<std::string> targets;
    for (const size_t target : own.targets) targets.push_back(id("b", target));
    if (targets.size() > 1) say("{} = OpBitwiseAnd %int {} %three", id("s", block), id("v", block));
    if (targets.size() == 2) say("{} = OpSLessThan %bool {} %two", id("c", block), id("s", block));
    if (own.latch) {
      say("OpLoopMerge {} {} None", id("b", *own.merge), id("b", *own.latch));
    } else if (own.merge) {
      say("OpSelectionMerge {} None", id("b", *own.merge));
    }
    if (targets.size() == 3) return say("OpSwitch {} {} 0 {} 1 {}", id("s", block), targets[0], targets[1], targets[2]);
    if (targets.size() == 2) return say("OpBranchConditional {} {} {}", id("c", block), targets[0], targets[1]);
    if (targets.size() == 1) return say("OpBranch {}", targets[0]);
    if (block != sketch_.order.back() && random_.one_in(3)) return say("OpKill");
    if (is_main_) return say("OpReturn");
    say("OpReturnValue {}", random_.one_in(3) ? "%n" : id("v", block));
  }

  Random& random_;
  size_t number_;
  bool is_main_;
  Sketch sketch_;
  std::vector<std::set<size_t>> dominators_;
  std::string text_;
  size_t temporaries_ = 0;
};

}  // namespace

std::string lane_module(Random& random, Shape shape) {
  std::string text(lane_preamble);
  for (size_t number = 0, count = 1 + random.below(3); number < count; ++number)
    text += LaneFunction(random, shape, number, count).write();
  return text;
}

}  // namespace spvflow::testing
