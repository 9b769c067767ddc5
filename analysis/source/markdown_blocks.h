#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spvflow {

// A run of lines of a page, by CommonMark's rules for blocks.
struct MarkdownBlock {
  enum class Kind : uint8_t {
    Fence,
    IndentedCode,
    Comment,
    Prose,  // all else
  };

  struct Line {
    std::string_view whole;
    std::string_view text;  // past the marks of its quotes and lists, and the indentation of its code
    bool has_margin;        // a blank line may lack it
  };

  Kind kind = Kind::Prose;
  std::string_view info;  // what follows an opening fence, with its line ending
  std::string margin;     // would make a new line a part of this code
  std::vector<Line> lines;
};

std::vector<MarkdownBlock> split_markdown(std::string_view page);

}  // namespace spvflow
