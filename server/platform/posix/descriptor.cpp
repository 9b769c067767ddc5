#include "descriptor.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "server/platform/files.h"

namespace spvflow::platform {

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

void fail_with_errno(std::string_view what) {
  throw Failure(fmt::format("{}: {}", what, std::generic_category().message(errno)));
}

std::string read_all(int descriptor, size_t limit) {
  struct stat status{};
  const size_t expected =
      ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? static_cast<size_t>(status.st_size) : 0;
  if (expected > limit) throw Failure(too_large_message(limit));
  // One spare byte shows the end of the file without growing the string.
  std::string contents(expected + 1, '\0');
  for (size_t filled = 0;;) {
    if (filled > limit) throw Failure(too_large_message(limit));
    if (filled == contents.size()) contents.resize(std::min(2 * filled + 65536, limit + 1));
    const ssize_t count = ::read(descriptor, &contents[filled], contents.size() - filled);
    if (count < 0 && errno != EINTR) fail_with_errno("cannot read");
    if (count > 0) filled += static_cast<size_t>(count);
    if (count == 0 || (count > 0 && filled == expected)) {
      contents.resize(filled);
      return contents;
    }
  }
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t count = ::write(descriptor, bytes.data(), bytes.size()); count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (pollfd output{descriptor, POLLOUT, 0}; errno == EAGAIN || errno == EINTR) {
      ::poll(&output, 1, -1);  // the parent process may have made it non-blocking
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace spvflow::platform
