#include "server/host/shader_files.h"

#include <algorithm>

#include "server/platform/paths.h"

namespace spvflow {

std::filesystem::path find_shader_file(const std::string& name, const std::filesystem::path& binary) try {
  constexpr size_t longest_name = 1024;
  if (name.size() > longest_name) return {};
  std::string rest = name;
  std::ranges::replace(rest, '\\', '/');
  // On Windows, merely looking at a share would log in to its host.
  if (rest.starts_with("//")) rest.erase(0, rest.find_first_not_of('/'));
  std::error_code absent;
  while (!rest.empty()) {
    const std::filesystem::path tail = platform::path_named(rest);
    for (std::filesystem::path folder = binary.parent_path();; folder = folder.parent_path()) {
      if (is_regular_file(folder / tail, absent)) return (folder / tail).lexically_normal();
      if (tail.is_absolute() || !folder.has_relative_path()) break;
    }
    rest.erase(0, rest.find_first_not_of('/', rest.find('/')));
  }
  return {};
} catch (const std::system_error&) {
  return {};  // Windows has no path for a name that is not UTF-8
}

}  // namespace spvflow
