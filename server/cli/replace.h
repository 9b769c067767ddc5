#pragma once

#include <string_view>

#include "server/cli/inputs.h"

namespace spvflow {

// How every command changes a file: in one step, only if it still holds the text that was read, and only if it was
// named or lies in a folder that was. Otherwise it throws a Failure, and the file stays as it is.
void replace_if_unchanged(const Input& input, std::string_view as_read, std::string_view replacement);

}  // namespace spvflow
