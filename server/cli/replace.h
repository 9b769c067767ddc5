#pragma once

#include <filesystem>
#include <string_view>

namespace spvflow {

// How every command changes a file: in one step, and only if it still holds the text that was read. Otherwise it
// throws a Failure, and the file stays as it is.
void replace_if_unchanged(const std::filesystem::path& path, std::string_view as_read, std::string_view replacement);

}  // namespace spvflow
