#include "server/platform/paths.h"

#include <fnmatch.h>

namespace spvflow::platform {

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::canonical(path, absent);
}

std::string name_key(const std::filesystem::path& path) { return path.native(); }

bool name_matches(const std::filesystem::path& pattern, const std::filesystem::path& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace spvflow::platform
