#pragma once

#include <filesystem>
#include <string>

#include "server/platform/failure.h"

namespace spvflow {

// Refuses more than max_document_size. `-` is standard input.
std::string read_file(const std::filesystem::path& path);
std::string too_large_message();

}  // namespace spvflow
