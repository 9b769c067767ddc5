#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spvflow {

// Keeps, among the words it is offered, the one that `written` is most likely a misspelling of.
class Nearest {
 public:
  static constexpr size_t any_distance = 96;

  // By default a word is close if a quarter of it, and at most three letters, would have to change.
  explicit Nearest(std::string_view written, size_t farthest = 0);
  // True if `word` is the best so far.
  bool offer(std::string_view word);
  // Empty if no word was close.
  const std::string& best() const { return best_; }

 private:
  std::string_view written_;
  std::string best_;
  size_t distance_to_beat_;
  size_t best_shared_prefix_ = 0;
};

// The user's own text for a message: in backticks, on one line, and cut short if long.
std::string in_backticks(std::string_view text);

// The first `most` of the parts, and then how many more there are.
std::string abridged_list(std::vector<std::string> parts, size_t most, std::string_view separator = ", ");

// "1 block", "2 blocks".
std::string counted(size_t count, std::string_view noun);

}  // namespace spvflow
