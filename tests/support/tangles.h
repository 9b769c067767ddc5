#pragma once

#include <map>
#include <string>
#include <vector>

namespace spvflow::testing {

// Follows one invocation from block to block, and describes where it is so that those that are together have the same
// description. Invocations part at each branch, and meet again at merge blocks and continue targets, as under
// MaximallyReconvergesKHR.
class TangleTracker {
 public:
  struct Block {
    std::vector<std::string> targets;
    std::string merge;
    std::string continue_target;
  };

  explicit TangleTracker(std::map<std::string, Block> blocks) : blocks_(std::move(blocks)) {}

  void restart() { calls_.assign(1, {}); }
  void call(const std::string& site) { calls_.push_back({.site = site}); }
  void come_back() { calls_.pop_back(); }
  void enter(const std::string& block);

  // See DynamicInstance.
  std::string declared() const;
  std::string widest() const;

 private:
  struct Stay {
    std::string block;
    size_t round = 0;
    std::string ways;  // of a construct: the blocks entered directly in it, in this round
  };

  struct Call {
    std::string site;
    std::vector<Stay> constructs = std::vector<Stay>(1);  // the function itself, and the headers of those that are open
    std::vector<Stay> path;                               // from the first block, with each finished round cut out
  };

  void follow_constructs(std::vector<Stay>& open, const std::string& block) const;
  bool is_in_cycle(const std::vector<Stay>& path, size_t header) const;

  std::map<std::string, Block> blocks_;
  std::vector<Call> calls_;
};

}  // namespace spvflow::testing
