#pragma once

#include <filesystem>
#include <string>

namespace spvflow {

// The file that a binary means by a name in its line information. The name is the one that its compiler was given, so
// it is tried from each folder from the binary's upwards; then without its own first folders, since it may have been
// compiled in another place. Empty if no file is found. `binary` is absolute.
std::filesystem::path find_shader_file(const std::string& name, const std::filesystem::path& binary);

}  // namespace spvflow
