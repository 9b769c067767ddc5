#include "server/platform/files.h"

#include <fmt/format.h>

#include <algorithm>

#include "handle.h"
#include "server/platform/exit_delay.h"
#include "server/platform/paths.h"

namespace spvflow::platform {
namespace {

constexpr std::string_view cannot_write = "cannot write, so it is unchanged";

// False if another spvflow has the lock. It is on a byte far past the end, since it keeps others from reading that.
bool take_lock(const Handle& file) {
  OVERLAPPED place{};
  place.OffsetHigh = MAXLONG;
  return ::LockFileEx(file.get(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) ||
         ::GetLastError() != ERROR_LOCK_VIOLATION;
}

// ReplaceFile keeps the attributes and the access list, and works while others have the file open, if they allow it.
// Virus scanners and indexers do not, but soon let go.
DWORD swap_in(const std::filesystem::path& temporary, const std::filesystem::path& target,
              const std::function<void()>& last_check) {
  constexpr DWORD most_milliseconds = 512;
  for (DWORD pause = 1;; pause *= 2) {
    const Handle locked = open_shared(target, GENERIC_READ);
    if (locked && !take_lock(locked)) throw Failure(std::string(is_being_changed));
    last_check();
    // Asked first, since a ReplaceFile that fails may leave a file of its own behind.
    const bool is_free = static_cast<bool>(open_shared(target, GENERIC_READ | GENERIC_WRITE | DELETE));
    if (is_free &&
        ::ReplaceFileW(target.c_str(), temporary.c_str(), nullptr, REPLACEFILE_IGNORE_MERGE_ERRORS, nullptr, nullptr))
      return ERROR_SUCCESS;
    const DWORD error = ::GetLastError();
    const bool is_held = error == ERROR_SHARING_VIOLATION || error == ERROR_UNABLE_TO_REMOVE_REPLACED;
    if (!is_held) return error;
    if (pause > most_milliseconds) return ERROR_SHARING_VIOLATION;
    ::Sleep(pause);
  }
}

}  // namespace

std::string read_file(const std::filesystem::path& path, size_t limit) {
  const Handle file = open_shared(path, GENERIC_READ);
  if (!file) fail_with_error("cannot read");
  return read_all(file.get(), limit);
}

std::string read_start(const std::filesystem::path& path, size_t bytes) {
  const Handle file = open_shared(path, GENERIC_READ);
  if (!file) fail_with_error("cannot read");
  std::string start(bytes, '\0');
  start.resize(read_some(file.get(), start));
  return start;
}

void replace_file(const std::filesystem::path& path, std::string_view contents,
                  const std::function<void()>& last_check) {
  const std::filesystem::path target = real_path(path);
  const DWORD attributes = ::GetFileAttributesW(target.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) fail_with_error(cannot_write);
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) throw Failure(fmt::format("{}: it is read-only", cannot_write));
  const std::filesystem::path temporary = temporary_name(target.parent_path());
  const ExitDelay until_the_temporary_is_gone;
  Handle file(::CreateFileW(temporary.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!file) fail_with_error(cannot_write);
  try {
    if (!write_all(file.get(), contents) || !::FlushFileBuffers(file.get())) fail_with_error(cannot_write);
    file.close();
    const DWORD error = swap_in(temporary, target, last_check);
    if (error == ERROR_SUCCESS) return;
    if (error != ERROR_UNABLE_TO_MOVE_REPLACEMENT && error != ERROR_UNABLE_TO_MOVE_REPLACEMENT_2)
      fail_with_error(cannot_write, error);
  } catch (...) {
    file.close();
    ::DeleteFileW(temporary.c_str());
    throw;
  }
  // The old file has lost its name, so the new one is the only copy, and must stay.
  if (!::MoveFileW(temporary.c_str(), target.c_str()))
    fail_with_error("its new text is in " + temporary.string() + ", which cannot be renamed");
}

std::optional<FileStamp> stamp_of(const std::filesystem::path& path) {
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION about{};
  FILE_BASIC_INFO times{};
  if (!file || !::GetFileInformationByHandle(file.get(), &about) ||
      !::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times))
    return std::nullopt;
  // The system counts in tenths of a microsecond from 1601. FAT has no time of change.
  constexpr int64_t start_of_1970 = 116'444'736'000'000'000;
  const int64_t ticks = std::max<int64_t>({times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart, start_of_1970});
  const auto joined = [](uint64_t high, uint64_t low) { return high << 32 | low; };
  return FileStamp{joined(about.nFileIndexHigh, about.nFileIndexLow), joined(about.nFileSizeHigh, about.nFileSizeLow),
                   decltype(FileStamp::changed)(std::chrono::nanoseconds(100 * (ticks - start_of_1970)))};
}

}  // namespace spvflow::platform
