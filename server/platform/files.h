#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "server/platform/failure.h"

namespace spvflow::platform {

// Throws a Failure if it cannot, or if there are more than `limit` bytes.
std::string read_file(const std::filesystem::path& path, size_t limit);
// At most this many bytes. Throws a Failure if it cannot.
std::string read_start(const std::filesystem::path& path, size_t bytes);

inline std::string too_large_message(size_t limit) {
  return "the file is larger than the limit of " + std::to_string(limit >> 20) + " MiB";
}

inline constexpr std::string_view is_being_changed =
    "another program is changing it, so it is left to that one; run again";

// Replaces the contents in one step or not at all, keeping the mode, owner, group, extended attributes and any symlink
// to it. Where a new file cannot be given all of those, the old one is written over instead. `last_check` is called
// just before that step, and may throw to prevent it; no other spvflow can replace the file in between. Neither that, a
// failure nor Ctrl-C leaves another file behind, unless the Failure names it as the only whole copy.
void replace_file(const std::filesystem::path& path, std::string_view contents,
                  const std::function<void()>& last_check);

// Differs once a file has been written or replaced, unless that was within one tick of the file system's clock.
struct FileStamp {
  uint64_t identity = 0;
  uint64_t size = 0;
  std::chrono::sys_time<std::chrono::nanoseconds> changed;

  bool operator==(const FileStamp&) const = default;
};

// None if there is no such file.
std::optional<FileStamp> stamp_of(const std::filesystem::path& path);

}  // namespace spvflow::platform
