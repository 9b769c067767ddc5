#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

namespace spvflow::platform {

// Names are UTF-8 everywhere. On Windows, a path made straight from a string would take them for another encoding.
inline std::filesystem::path path_named(std::string_view name) { return std::u8string(name.begin(), name.end()); }

// With `/` between folders, as reports and patterns have it on every system.
inline std::string with_slashes(std::string name) {
  std::ranges::replace(name, static_cast<char>(std::filesystem::path::preferred_separator), '/');
  return name;
}

// The file that a URI with these decoded parts stands for. Empty if there is none.
std::filesystem::path path_of_uri(std::string_view scheme, std::string_view host, std::string_view path);

// Absolute, past every link, and spelt as the system has it. Empty if there is no such file.
std::filesystem::path real_path(const std::filesystem::path& path);

// Equal for two spellings that the system does not tell apart.
std::string name_key(const std::filesystem::path& path);

// Whether one name, with no folder, fits a pattern of `*`, `?` and `[a-z]`.
bool name_matches(const std::filesystem::path& pattern, const std::filesystem::path& name);

}  // namespace spvflow::platform
