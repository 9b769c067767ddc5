#pragma once

#include "analysis/rewrite/draft.h"
#include "analysis/rewrite/patch.h"

namespace spvflow {

// The instructions that printing a draft adds to each block, old or new. Values are handled as their ids' text.
class Additions {
 public:
  struct Code {
    std::string label;
    std::vector<std::string> phis;
    std::vector<std::string> top;     // below the phis
    std::vector<std::string> bottom;  // above the merge instruction and the terminator
    std::string choice;               // the condition or selector of a dispatch block
  };

  // A phi's incoming value, and its parent. An empty value means that any will do.
  struct Arrival {
    BlockId from;
    std::string value;
  };

  // Names the new blocks.
  Additions(const Draft& draft, Patch& patch);

  Code& operator[](BlockId block) { return code_[block]; }
  const std::map<BlockId, Code>& all() const { return code_; }
  std::string label(BlockId block) const;
  // The predecessors of a new block.
  std::span<const BlockId> sources(BlockId block) const;

  // A phi at the top of `block`, or the one value that makes it needless. Empty if no value arrives.
  std::string join(BlockId block, const std::string& type, std::span<const Arrival> arrivals, const std::string& hint,
                   Id like);
  // A Function variable.
  std::string variable(Id type, const std::string& hint, Id like);
  // Gives a new value the decorations that say how an old one is computed, such as NonUniform.
  void decorate_like(Id original, const std::string& made);

  std::string bool_type();
  std::string truth(bool value);
  std::string selector_type();
  std::string selector_constant(size_t value);

 private:
  bool is_global(const std::string& value) const;

  const Draft& draft_;
  Patch& patch_;
  std::map<BlockId, Code> code_;
  std::map<BlockId, std::vector<BlockId>> sources_;
  std::set<std::string> constants_;
};

}  // namespace spvflow
