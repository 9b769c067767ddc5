#pragma once

#include <map>
#include <optional>
#include <set>

#include "analysis/base/edit.h"

namespace spvflow {

// The text edits of one rewrite.
struct Change {
  std::vector<Edit> edits;
  // New declarations and a higher id bound. Several changes may put some at one place, and equal ones are made once.
  std::vector<Edit> declarations;
  struct Bound {
    Range range;
    uint32_t value;
  };
  std::optional<Bound> bound;
};

// Changes that can be made together.
class ChangeSet {
 public:
  // False, and no effect, if the change touches what an earlier one touches.
  bool add(const Change& change);
  bool empty() const { return edits_.empty(); }
  // In order, without overlap.
  std::vector<Edit> edits() const;

 private:
  std::map<uint32_t, uint32_t> taken_;
  std::vector<Edit> edits_;
  std::vector<Edit> declarations_;
  std::set<std::pair<uint32_t, std::string>> declared_;
  std::map<Range, uint32_t> bounds_;
};

std::vector<Edit> edits_of(const Change& change);

}  // namespace spvflow
