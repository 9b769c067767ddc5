#pragma once

#include "analysis/rewrite/additions.h"

namespace spvflow {

// The new blocks that some branches pass on their way to one block. A value that those branches bring has to be
// carried through each of them.
class Route {
 public:
  struct Start {
    BlockId from;
    Draft::Jump jump;
  };

  // Gives up once the blocks on the way have more than `most_edges` edges into them.
  Route(const Draft& draft, const Additions& additions, std::span<const Start> starts, size_t most_edges);

  bool is_too_long() const { return is_too_long_; }
  std::span<const BlockId> blocks() const { return order_; }
  // Given the value at each start, returns that at each block on the way too.
  std::map<BlockId, std::string> carry(std::map<BlockId, std::string> values, Additions& additions,
                                       const std::string& type, const std::function<std::string(BlockId)>& hint,
                                       Id like) const;

 private:
  std::vector<BlockId> order_;  // each after those that lead to it
  std::set<Edge> edges_;
  bool is_too_long_ = false;
};

}  // namespace spvflow
