#include "server/host/files.h"

#include <numeric>

#include "analysis/syntax/chunk.h"
#include "server/platform/files.h"
#include "server/platform/streams.h"

namespace spvflow {
namespace {

// With its first symlink replaced by what that points to. None if it has no symlink.
std::optional<std::filesystem::path> past_first_link(const std::filesystem::path& path) {
  std::filesystem::path walked;
  for (auto part = path.begin(); part != path.end(); ++part) {
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(walked / *part, not_a_link);
    if (!not_a_link) return std::accumulate(std::next(part), path.end(), walked / target, std::divides());
    walked /= *part;
  }
  return std::nullopt;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  return path == "-" ? platform::read_standard_input(max_document_size) : platform::read_file(path, max_document_size);
}

std::string too_large_message() { return platform::too_large_message(max_document_size); }

std::vector<std::filesystem::path> names_through_links(std::filesystem::path path) {
  constexpr size_t most_links = 40;  // as the system has it; more are a loop
  std::vector<std::filesystem::path> names{path.lexically_normal()};
  while (names.size() <= most_links) {
    std::optional<std::filesystem::path> next = past_first_link(path);
    if (!next) break;
    path = std::move(*next);
    names.push_back(path.lexically_normal());
  }
  return names;
}

}  // namespace spvflow
