#pragma once

#include <filesystem>

namespace spvflow {

// Lays a JSON grammar in SPIRV-Headers' format over the one in force, unless it has been already. Returns a hash of
// its text. Throws a Failure that names the file. It may be called on any thread.
size_t load_grammar(const std::filesystem::path& file);

}  // namespace spvflow
