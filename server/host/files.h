#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/platform/failure.h"

namespace spvflow {

// Refuses more than max_document_size. `-` is standard input.
std::string read_file(const std::filesystem::path& path);
std::string too_large_message();

// The names that an absolute path takes as its symlinks are followed one by one: itself first, the real file last. Each
// is normal.
std::vector<std::filesystem::path> names_through_links(std::filesystem::path path);

}  // namespace spvflow
