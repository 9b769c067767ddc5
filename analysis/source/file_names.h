#pragma once

#include <cstdint>
#include <string_view>

namespace spvflow {

// What a file's name says that it holds.
enum class NamedKind : uint8_t {
  None,  // it has no name, as on standard input
  Assembly,
  Text,  // what people call assembly too, or a tool's output: `a.txt`, `a.asm.frag`
  Amber,
  Cpp,
  Markdown,
  Log,
  Python,
  Rust,
  Foreign,  // a program or a document in a language that has no reader
  Unknown,
};

NamedKind kind_by_name(std::string_view path);

}  // namespace spvflow
