#pragma once

#include <map>
#include <unordered_map>

#include "analysis/model/document.h"

namespace spvflow {

// A line of the source that a module was compiled from.
struct ShaderLine {
  std::string file;
  uint32_t line = 0;
  std::optional<std::string> text;  // where the module holds the source
  std::string_view text_above;      // empty where it does not
};

// Follows OpLine and DebugLine. Each section and each source is read once, so it lasts only until the next edit.
class ShaderLines {
 public:
  explicit ShaderLines(const Document& document) : document_(document) {}

  // Of the instruction at this offset. None unless line information covers it.
  std::optional<ShaderLine> at(uint32_t offset);

 private:
  // From `offset` on, code comes from this line; from none, if there is no file.
  struct Mark {
    uint32_t offset;
    Id file;  // an OpString
    uint32_t line = 0;
  };
  using NumberedLines = std::unordered_map<uint32_t, std::string>;

  std::vector<Mark> marks_in(const Module& module, const Section& section) const;

  const Document& document_;
  std::unordered_map<const Section*, std::vector<Mark>> marks_;
  std::unordered_map<const Module*, std::map<Id, NumberedLines>> sources_;
};

}  // namespace spvflow
