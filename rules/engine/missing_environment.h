#pragma once

#include "rules/engine/linter.h"

namespace spvflow {

// What a shader is tried under, to tell its author what choosing an environment would bring.
inline constexpr std::string_view usual_environment = "vulkan1.3";

// Whether the document has a whole shader that is checked under no environment.
bool lacks_environment(const Linter& linter);

// False for a file so large that a person would notice the time of a second check.
bool is_worth_checking_twice(const Document& document);

// The errors that those shaders would gain under the usual environment, if that is worth the second check which it
// takes. It ends the life of the linter's diagnostics.
std::optional<size_t> errors_vulkan_would_add(Linter& linter);

}  // namespace spvflow
