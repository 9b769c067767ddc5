#pragma once

#include <filesystem>
#include <vector>

namespace spvflow {

// The files and folders below this one that git ignores, relative to it. None outside a repository, or without git.
std::vector<std::filesystem::path> ignored_by_git(const std::filesystem::path& folder);

}  // namespace spvflow
