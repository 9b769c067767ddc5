#pragma once

#include "rules/engine/linter.h"

namespace spvflow {

// What a shader is tried under, to tell its author what choosing an environment would bring.
inline constexpr std::string_view usual_environment = "vulkan1.3";

// Whether the document has a whole shader that is checked under no environment.
bool lacks_environment(const Linter& linter);

// The errors that those shaders would gain under the usual environment. That takes a second check, so a large file
// gets no count. It ends the life of the linter's diagnostics.
std::optional<size_t> errors_vulkan_would_add(Linter& linter);

}  // namespace spvflow
