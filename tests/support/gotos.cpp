#include "tests/support/gotos.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/flow/flow.h"

namespace spvflow::testing {
namespace {

constexpr std::string_view declarations = R"(%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%zero = OpConstant %int 0
%two = OpConstant %int 2
%three = OpConstant %int 3
%four = OpConstant %int 4
%shift = OpConstant %int 13
%mix = OpConstant %int 1664525
%n = OpSpecConstant %int 4
%ints = OpTypeArray %int %four
%zeros = OpConstantNull %ints
%private = OpTypePointer Private %int
%local = OpTypePointer Function %int
%locals = OpTypePointer Function %ints
%out = OpVariable %private Private %zero
%main = OpFunction %void None %fn
)";

class GotoWriter {
 public:
  GotoWriter(Random& random, GotoShape shape)
      : random_(random),
        size_(shape.blocks),
        reach_(shape.reach),
        declares_(shape.declarations == Declarations::Random),
        targets_(draw_targets()),
        sources_(targets_.reversed()),
        walk_(walked()),
        dominators_(walk_, sources_),
        has_pointer_(size_) {}

  std::string text() {
    const bool is_old = random_.one_in(2);
    text_ = fmt::format(
        "; SPIR-V\n; Version: {}\nOpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %main \"main\"{}\n"
        "OpExecutionMode %main OriginUpperLeft\n{}",
        is_old ? "1.3" : "1.6", is_old ? "" : " %out", declarations);
    // In this order every block follows its dominators.
    std::vector<BlockId> order(walk_.preorder.begin(), walk_.preorder.end());
    if (random_.one_in(2)) order.assign(walk_.postorder.rbegin(), walk_.postorder.rend());
    for (const BlockId block : targets_.blocks())
      if (!is_live(block)) order.push_back(block);
    for (const BlockId block : order) write_block(block);
    return text_ + "OpFunctionEnd\n";
  }

 private:
  BlockId nearby(size_t block) {
    const size_t first = random_.one_in(4) ? block - std::min(block, reach_) : block;
    return BlockId(std::min(size_ - 1, 1 + first + random_.below(std::min(reach_, size_ - first))));
  }

  Adjacency draw_targets() {
    Adjacency targets;
    for (size_t block = 0; block < size_; ++block) {
      size_t count = random_.pick(std::array<size_t, 8>{1, 1, 2, 2, 2, 2, 2, 4});
      if (block + 1 == size_ || (block > 0 && random_.one_in(size_))) count = 0;
      for (size_t slot = 0; slot < count; ++slot)
        targets.add(slot == 0 && !random_.one_in(size_) ? BlockId(block + 1) : nearby(block));
      targets.close();
    }
    return targets;
  }

  DepthFirst walked() const {
    DepthFirst walk(targets_);
    walk.walk_from(Graph::entry);
    return walk;
  }

  bool is_live(BlockId block) const { return block == Graph::entry || dominators_.parent(block); }

  // The block itself, if it has no dominator.
  BlockId some_dominator(BlockId block) {
    for (size_t steps = 1 + random_.below(3); steps > 0 && dominators_.parent(block); --steps)
      block = dominators_.parent(block);
    return block;
  }

  template <class... Arguments>
  void emit(fmt::format_string<Arguments...> form, Arguments&&... arguments) {
    text_ += fmt::format(form, std::forward<Arguments>(arguments)...) + "\n";
  }

  void write_block(BlockId block) {
    const uint32_t i = block.value;
    emit("%b{} = OpLabel", i);
    if (block == Graph::entry) emit("%array = OpVariable %locals Function %zeros");
    std::string arrived = "%n";
    if (const std::set<BlockId> sources(sources_[block].begin(), sources_[block].end());
        is_live(block) && !sources.empty() && random_.one_in(2)) {
      std::string pairs;
      for (const BlockId source : sources) pairs += fmt::format(" %v{0} %b{0}", source.value);
      emit("{} = OpPhi %int{}", arrived = fmt::format("%p{}", i), pairs);
    }
    const BlockId above = some_dominator(block);
    emit("%l{} = OpLoad %int {}", i, has_pointer_[above] ? fmt::format("%at{}", above.value) : "%out");
    emit("%a{0} = OpIAdd %int %l{0} {1}", i, arrived);
    emit("%m{0} = OpIMul %int %a{0} %mix", i);
    emit("%v{0} = OpIAdd %int %m{0} {1}", i, above == block ? "%mix" : fmt::format("%v{}", above.value));
    emit("OpStore %out %v{}", i);
    emit("%s{0} = OpShiftRightLogical %int %v{0} %shift", i);
    emit("%k{0} = OpBitwiseAnd %int %s{0} %three", i);
    if (random_.one_in(5)) {
      has_pointer_[block] = true;
      emit("%at{0} = OpAccessChain %local %array %k{0}\nOpStore %at{0} %m{0}", i);
    }
    write_terminator(block);
  }

  void write_terminator(BlockId block) {
    const auto targets = targets_[block];
    if (targets.empty()) return emit("{}", random_.one_in(3) ? "OpKill" : "OpReturn");
    if (targets.size() == 2) emit("%c{0} = OpSLessThan %bool %k{0} %two", block.value);
    if (declares_ && targets.size() < 3 && block != Graph::entry && random_.one_in(4)) {
      const BlockId merge = nearby(block.value);
      emit("OpLoopMerge %b{} %b{} None", merge.value, nearby(block.value).value);
    } else if (declares_ && targets.size() > 1 && random_.one_in(2)) {
      emit("OpSelectionMerge %b{} None", nearby(block.value).value);
    }
    if (targets.size() == 1) return emit("OpBranch %b{}", targets[0].value);
    if (targets.size() == 2)
      return emit("OpBranchConditional %c{} %b{} %b{}", block.value, targets[0].value, targets[1].value);
    emit("OpSwitch %k{} %b{} 0 %b{} 1 %b{} 2 %b{}", block.value, targets[0].value, targets[1].value, targets[2].value,
         targets[3].value);
  }

  Random& random_;
  size_t size_;
  size_t reach_;
  bool declares_;
  Adjacency targets_;
  Adjacency sources_;
  DepthFirst walk_;
  Dominators dominators_;
  BlockTable<bool> has_pointer_;
  std::string text_;
};

}  // namespace

std::string goto_module(Random& random, GotoShape shape) { return GotoWriter(random, shape).text(); }

std::string goto_module(Random& random, size_t blocks) {
  const size_t reach = random.one_in(2) ? blocks : 6;
  return goto_module(random, {blocks, reach, random.one_in(3) ? Declarations::Random : Declarations::None});
}

}  // namespace spvflow::testing
