#pragma once

#include "analysis/source/source.h"

// The readers, for `read_source` to choose from. `file` has no byte order mark cut off: offsets count from its start.
namespace spvflow {

// `SHADER … SPIRV-ASM` in AmberScript, and `[… shader spirv]` in VkScript.
Source read_amber(std::string_view file);
bool opens_amber_shader(std::string_view line);

// Raw strings, and runs of ordinary literals, in C and C++.
Source read_cpp(std::string_view file);

// Fenced and indented code.
Source read_markdown(std::string_view file, const FileHint& hint);

// Modules among other lines, perhaps with colour codes and a prefix on each line.
enum class Endings : uint8_t {
  Meaningful,  // a module that stops early has been cut short
  Arbitrary,   // it may be a piece of some program's text
};
Source read_log(std::string_view file, Endings endings);
bool names_a_pass(std::string_view line);

}  // namespace spvflow
