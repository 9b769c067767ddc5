#include "server/cli/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "server/platform/exit.h"

namespace spvflow {

std::string fit_for_output(std::string lines) {
  if (lines.empty() || !platform::is_terminal(Stream::Output)) return lines;
  std::string shown;
  for (std::string_view text = lines; !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    shown += printable(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0))) + '\n';
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return shown;
}

bool shows_colour(Stream stream) {
  const char* no_colour = std::getenv("NO_COLOR");  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  return platform::is_terminal(stream) && (!no_colour || *no_colour == '\0');
}

void print(Stream stream, std::string_view text) {
  const std::error_code error = platform::write(stream, text);
  if (!error) return;
  if (error != std::errc::broken_pipe)
    std::ignore =
        platform::write(Stream::Errors, fmt::format("spvflow: cannot write the output: {}\n", error.message()));
  platform::exit_now(static_cast<int>(Status::Trouble));
}

void complain(std::string_view message) { print(Stream::Errors, fmt::format("spvflow: {}\n", printable(message))); }

}  // namespace spvflow
