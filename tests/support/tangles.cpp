#include "tests/support/tangles.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace spvflow::testing {

void TangleTracker::enter(const std::string& block) {
  follow_constructs(calls_.back().constructs, block);
  std::vector<Stay>& path = calls_.back().path;
  if (const auto earlier = std::ranges::find(path, block, &Stay::block); earlier == path.end()) {
    path.push_back({block});
  } else {
    path.erase(earlier + 1, path.end());
    ++path.back().round;
  }
}

void TangleTracker::follow_constructs(std::vector<Stay>& open, const std::string& block) const {
  for (size_t i = open.size(); i-- > 1;) {
    const Block& header = blocks_.at(open[i].block);
    if (block == header.merge) {
      open.resize(i);
    } else if (block == open[i].block || block == header.continue_target) {
      open.resize(i + 1);
      open[i].ways.clear();
      if (block != open[i].block) break;
      ++open[i].round;
      return;
    }
  }
  open.back().ways += block;
  if (!blocks_.at(block).merge.empty()) open.push_back({block});
}

std::string TangleTracker::declared() const {
  std::string text;
  for (const Call& call : calls_) {
    text += call.site;
    for (const Stay& construct : call.constructs) text += fmt::format("({} {})", construct.round, construct.ways);
  }
  return text;
}

// Whether the path's end can get back to the header, other than through a block before it.
bool TangleTracker::is_in_cycle(const std::vector<Stay>& path, size_t header) const {
  std::set<std::string> seen;
  for (size_t i = 0; i < header; ++i) seen.insert(path[i].block);
  std::vector<std::string> queue{path.back().block};
  for (size_t i = 0; i < queue.size(); ++i)
    for (const std::string& target : blocks_.at(queue[i]).targets)
      if (seen.insert(target).second) queue.push_back(target);
  return seen.contains(path[header].block);
}

std::string TangleTracker::widest() const {
  std::string text;
  for (const Call& call : calls_) {
    text += call.site;
    for (size_t i = 0; i < call.path.size(); ++i)
      if (call.path[i].round > 0 && is_in_cycle(call.path, i))
        text += fmt::format("({} {})", call.path[i].block, call.path[i].round);
  }
  return text + calls_.back().path.back().block;
}

}  // namespace spvflow::testing
