#pragma once

#include <list>
#include <unordered_map>

#include "rules/core/finding.h"

namespace spvflow {

// The run of a pass that made one module of a pass dump.
struct PassRun {
  std::string_view name;  // empty if the dump starts after its last pass
  size_t run = 1;         // among those of this name, from 1
  size_t number = 1;      // among all, from 1
  bool is_input = false;  // the module is what the first pass was given
  bool is_repeated = false;
  size_t dump = 0;  // a log may hold several

  // "after run 2 of pass ccp".
  std::string description() const;
};

class PassRuns {
 public:
  explicit PassRuns(const Document& document);

  bool empty() const { return runs_.empty(); }
  // Null unless its module is one of a pass dump.
  const PassRun* of(const Diagnostic& diagnostic) const;

 private:
  const Document& document_;
  std::unordered_map<const Origin*, PassRun> runs_;
};

// Where the modules are those of a pass dump: keeps each finding only at the pass that brings it, and names that pass
// in its message. `storage` gets the reworded findings.
void attribute_to_passes(const Document& document, std::vector<Diagnostic>& diagnostics, std::list<Finding>& storage);

}  // namespace spvflow
