#pragma once

#include "analysis/source/excerpt.h"

// Modules among other lines, perhaps with colour codes and a prefix on each line.
namespace spvflow {

enum class Surroundings : uint8_t {
  Log,      // other lines may come between a module's, and one that stops early has been cut short
  Program,  // in a language that has no reader, so a module may be a piece of a longer text
  Paste,    // a person's prose or shell session: any other line ends a module, and parts may be left out
  Diff,     // the same, and a hunk may start at any instruction
};

// Of a diff, it takes the new side. Each line has its ending.
void find_listings(std::span<const std::string_view> lines, Surroundings surroundings, HostSource& source);
Source read_log(std::string_view file, Surroundings surroundings);

bool names_a_pass(std::string_view line);

}  // namespace spvflow
