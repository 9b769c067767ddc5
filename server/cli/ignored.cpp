#include "server/cli/ignored.h"

#include <sstream>

#include "analysis/syntax/chunk.h"
#include "server/platform/paths.h"
#include "server/platform/process.h"

namespace spvflow {

std::vector<std::filesystem::path> ignored_by_git(const std::filesystem::path& folder) {
  const std::filesystem::path git = platform::find_program("git");
  if (git.empty()) return {};
  // A repository's own configuration could name a program as its fsmonitor.
  const platform::Finished listed = platform::run_program(
      {git.string(), "-C", std::filesystem::absolute(folder).string(), "-c", "core.fsmonitor=false", "ls-files", "-z",
       "--others", "--ignored", "--exclude-standard", "--directory"},
      "", {std::chrono::minutes(10), max_document_size});
  std::vector<std::filesystem::path> ignored;
  std::istringstream names(listed.status == 0 ? listed.output : "");
  for (std::string name; std::getline(names, name, '\0');)
    ignored.push_back(platform::path_named(name.substr(0, name.size() - (name.ends_with('/') ? 1 : 0))));
  return ignored;
}

}  // namespace spvflow
