#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/platform/streams.h"
#include "server/report/printable.h"

namespace spvflow {

using platform::Stream;

enum class Status : uint8_t { Clean, Findings, Trouble };

// Lines of a file or a diff, for standard output: made printable for a terminal, and unchanged for a pipe.
std::string fit_for_output(std::string lines);

// On a terminal, and not under NO_COLOR.
bool shows_colour(Stream stream);
// Ends the program if it cannot write: quietly where the reader has gone.
void print(Stream stream, std::string_view text);
// "spvflow: " and the message, on standard error.
void complain(std::string_view message);

}  // namespace spvflow
