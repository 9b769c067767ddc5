#pragma once

#include "analysis/source/excerpt.h"
#include "analysis/source/program_tokens.h"

// The readers of hosts, for `read_source` to choose from.
namespace spvflow {

// The shaders of AmberScript and VkScript.
Source read_amber(const Reading& reading);
bool opens_amber_shader(std::string_view line);

// Strings and arrays of words.
Source read_program(const Reading& reading, Language language);

// Code, and listings among the prose.
Source read_markdown(const Reading& reading);

}  // namespace spvflow
