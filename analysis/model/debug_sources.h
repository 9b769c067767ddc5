#pragma once

#include <map>

#include "analysis/ir/views.h"
#include "analysis/model/definitions.h"

namespace spvflow {

// Whether it is NonSemantic.Shader.DebugInfo, in any version.
inline bool is_shader_debug_info(const ExtendedSet& set) {
  return set.debug_info && set.key == "nonsemanticshaderdebuginfo";
}

// OpenCL.DebugInfo.100 or NonSemantic.Shader.DebugInfo, which number their instructions alike.
inline bool is_dwarf_like(const ExtendedSet& set) {
  return is_shader_debug_info(set) || (set.debug_info && set.key == "opencldebuginfo");
}

// The lengths of the lines in the text of each DebugSource, with its DebugSourceContinued.
class DebugSources {
 public:
  DebugSources() = default;
  DebugSources(const Section& declarations, const Definitions& definitions);

  // Empty if the source has no text, or some of it cannot be read.
  std::span<const uint32_t> line_lengths(Id source) const;
  // Appends the sources whose lines differ in `other`.
  void add_differences(const DebugSources& other, std::vector<Id>& ids) const;

 private:
  std::map<Id, std::vector<uint32_t>> lengths_;
};

}  // namespace spvflow
