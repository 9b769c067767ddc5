#include "server/host/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "analysis/syntax/chunk.h"

namespace spvflow {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void fail_with_errno(std::string_view what) {
  throw Failure(fmt::format("{}: {}", what, std::generic_category().message(errno)));
}

std::string too_large_message() {
  return fmt::format("the file is larger than the limit of {} MiB", max_document_size >> 20);
}

std::string read_all(int descriptor) {
  struct stat status{};
  const size_t expected =
      ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? static_cast<size_t>(status.st_size) : 0;
  if (expected > max_document_size) throw Failure(too_large_message());
  // One spare byte shows the end of the file without growing the string.
  std::string contents(expected + 1, '\0');
  for (size_t filled = 0;;) {
    if (filled > max_document_size) throw Failure(too_large_message());
    if (filled == contents.size()) contents.resize(std::min(2 * filled + 65536, max_document_size + 1));
    const ssize_t count = ::read(descriptor, &contents[filled], contents.size() - filled);
    if (count < 0 && errno != EINTR) fail_with_errno("cannot read");
    if (count > 0) filled += static_cast<size_t>(count);
    if (count == 0) {
      contents.resize(filled);
      return contents;
    }
  }
}

std::string read_file(const std::filesystem::path& path) {
  if (path == "-") return read_all(STDIN_FILENO);
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail_with_errno("cannot read");
  return read_all(file.get());
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

void replace_file(const std::filesystem::path& path, std::string_view contents) {
  constexpr std::string_view what = "cannot write, so it is unchanged";
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  struct stat status{};
  if (::stat(target.c_str(), &status) != 0 || ::access(target.c_str(), W_OK) != 0) fail_with_errno(what);
  if (!S_ISREG(status.st_mode)) throw Failure(fmt::format("{}: not a regular file", what));
  std::string temporary = (target.parent_path() / ".spvflow-XXXXXX").string();
  const Descriptor file(::mkostemp(temporary.data(), O_CLOEXEC));
  if (file.get() < 0) fail_with_errno(what);
  std::ignore = ::fchown(file.get(), status.st_uid, status.st_gid);
  if (write_all(file.get(), contents) && ::fchmod(file.get(), status.st_mode) == 0 && ::fsync(file.get()) == 0 &&
      ::rename(temporary.c_str(), target.c_str()) == 0)
    return;
  const int cause = errno;
  ::unlink(temporary.c_str());
  errno = cause;
  fail_with_errno(what);
}

}  // namespace spvflow
