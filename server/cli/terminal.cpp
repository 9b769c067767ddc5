#include "server/cli/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "analysis/base/colours.h"
#include "analysis/syntax/chunked_text.h"
#include "server/platform/exit.h"

namespace spvflow {

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const std::string_view character = text.substr(0, character_length(text));
    const auto byte = static_cast<unsigned char>(character[0]);
    const bool control = character.size() == 1 ? byte < 0x20 || byte >= 0x7F : character < "\u00A0";
    const bool reorders = (character >= "\xE2\x80\xAA" && character <= "\xE2\x80\xAE") ||
                          (character >= "\xE2\x81\xA6" && character <= "\xE2\x81\xA9");
    if (byte == '\t') {
      shown += ' ';
    } else {
      shown += control || reorders ? "\uFFFD" : character;
    }
    text.remove_prefix(character.size());
  }
  return shown;
}

std::string printable_without_colours(std::string_view text) {
  if (text.find(escape_character) == std::string_view::npos) return printable(text);
  std::string plain;
  while (!text.empty()) {
    const std::string_view code = text.substr(0, control_sequence_length(text));
    if (!code.ends_with('m')) plain += text[0];
    text.remove_prefix(code.ends_with('m') ? code.size() : 1);
  }
  return printable(plain);
}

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
