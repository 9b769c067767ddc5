#pragma once

#include "analysis/flow/adjacency.h"

namespace spvflow {

enum class Exit : uint8_t {
  Branch,
  Conditional,
  Switch,
  Leave,        // return, kill and the like
  Unreachable,  // OpUnreachable
  Unknown,      // no terminator, or one with a target that is not a block of the function
};

struct Node {
  Exit exit = Exit::Unknown;
  bool merge_unknown = false;  // it has, or may have, a merge instruction that could not be read
  BlockId merge;
  BlockId continue_target;  // of a loop header alone

  bool operator==(const Node&) const = default;
  bool ends_in_branch() const { return exit == Exit::Branch || exit == Exit::Conditional || exit == Exit::Switch; }
  bool is_header() const { return static_cast<bool>(merge); }
  bool is_loop_header() const { return static_cast<bool>(continue_target); }
};

// A control-flow graph: a function's blocks, branches and merge instructions, with no text. Blocks are numbered in text
// order.
struct Graph {
  SmallBlockTable<Node> nodes;
  Adjacency targets;  // in operand order, repeats included

  static constexpr BlockId entry{0};
  IndexRange<BlockId> blocks() const { return nodes.indices(); }
  size_t size() const { return nodes.size(); }
};

}  // namespace spvflow
