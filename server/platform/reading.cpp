#include "server/platform/reading.h"

#include <algorithm>

#include "server/platform/files.h"

namespace spvflow::platform {

std::string read_to_end(size_t expected, size_t limit, const std::function<size_t(std::span<char>)>& read_some) {
  if (expected > limit) throw Failure(too_large_message(limit));
  // One spare byte shows the end of the file without growing the string.
  std::string contents(expected + 1, '\0');
  size_t filled = 0;
  while (const size_t count = read_some(std::span(contents).subspan(filled))) {
    filled += count;
    if (filled == expected) break;
    if (filled > limit) throw Failure(too_large_message(limit));
    if (filled == contents.size()) contents.resize(std::min(2 * filled + 65536, limit + 1));
  }
  contents.resize(filled);
  return contents;
}

}  // namespace spvflow::platform
