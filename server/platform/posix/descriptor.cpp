#include "descriptor.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "server/platform/failure.h"
#include "server/platform/reading.h"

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
  return read_to_end(expected, limit, [descriptor](std::span<char> buffer) {
    for (;;) {
      if (const ssize_t count = ::read(descriptor, buffer.data(), buffer.size()); count >= 0)
        return static_cast<size_t>(count);
      if (errno != EINTR) fail_with_errno("cannot read");
    }
  });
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
