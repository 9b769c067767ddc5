#pragma once

#include <string_view>

// What a line that is not assembly may be, other than a title or a log. Each is given without its indentation.
namespace spvflow {

// `<<<<<<< HEAD` or `>>>>>>> theirs`.
bool bounds_conflict(std::string_view line);
// One of those, or the separator of the two sides. `=======` alone may as well underline a title.
bool is_conflict_marker(std::string_view line);

// Whether some other tool may act on it: a directive such as `#include`, a placeholder, or a line of a program.
bool may_be_code(std::string_view line);

}  // namespace spvflow
