#include "server/platform/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "descriptor.h"
#include "metadata.h"
#include "server/platform/exit_delay.h"

namespace spvflow::platform {

std::string read_file(const std::filesystem::path& path, size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail_with_errno("cannot read");
  return read_all(file.get(), limit);
}

std::string read_start(const std::filesystem::path& path, size_t bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string start(bytes, '\0');
  const ssize_t count = file.get() < 0 ? -1 : ::pread(file.get(), start.data(), bytes, 0);
  if (count < 0) fail_with_errno("cannot read");
  start.resize(static_cast<size_t>(count));
  return start;
}

void replace_file(const std::filesystem::path& path, std::string_view contents,
                  const std::function<void()>& last_check) {
  constexpr std::string_view what = "cannot write, so it is unchanged";
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  struct stat status{};
  if (::stat(target.c_str(), &status) != 0) fail_with_errno(what);
  if (!S_ISREG(status.st_mode)) throw Failure(fmt::format("{}: not a regular file", what));
  const Descriptor old(::open(target.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW));
  if (old.get() < 0) fail_with_errno(what);
  // Whoever holds the lock is about to change the text that was read, so waiting would gain nothing.
  if (::flock(old.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) throw Failure(std::string(is_being_changed));
  std::string temporary = (target.parent_path() / ".spvflow-XXXXXX").string();
  const ExitDelay until_the_temporary_is_gone;
  const Descriptor file(::mkostemp(temporary.data(), O_CLOEXEC));
  if (file.get() < 0) fail_with_errno(what);
  try {
    if (!write_all(file.get(), contents)) fail_with_errno(what);
    const bool is_alike = copy_metadata(old.get(), file.get());
    if (::fsync(file.get()) != 0) fail_with_errno(what);
    last_check();
    if (is_alike) {
      if (::rename(temporary.c_str(), target.c_str()) != 0) fail_with_errno(what);
      return;
    }
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
  if (!write_all(old.get(), contents) || ::ftruncate(old.get(), static_cast<off_t>(contents.size())) != 0 ||
      ::fsync(old.get()) != 0)
    fail_with_errno("it is written only in part, and its new text is in " + temporary);
  ::unlink(temporary.c_str());
}

std::optional<FileStamp> stamp_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  // Unlike the time of modification, no program can set this one back.
#ifdef __APPLE__
  const timespec time = status.st_ctimespec;
#else
  const timespec time = status.st_ctim;
#endif
  const auto changed = std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  return FileStamp{status.st_ino, static_cast<uint64_t>(status.st_size), decltype(FileStamp::changed)(changed)};
}

}  // namespace spvflow::platform
