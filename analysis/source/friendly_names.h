#pragma once

#include <unordered_map>

#include "analysis/source/binary_decoder.h"

namespace spvflow {

// Names for a binary's ids, as people know them from spirv-dis: from OpName, built-ins, types and constants.
class FriendlyNames {
 public:
  explicit FriendlyNames(size_t dense_ids) : places_(dense_ids) {}

  // In the order of the module.
  void learn(const Decoded& instruction);
  // Empty if nothing has named it.
  std::string_view given(uint32_t id) const { return names_[places_.of(id)]; }
  // Without the `%`. Its number, for an id that nothing has named.
  std::string operator[](uint32_t id) const;

 private:
  std::string describe(const Decoded& instruction) const;
  void claim(uint32_t id, std::string wanted);

  ByNumber<uint32_t> places_;  // in the names
  std::vector<std::string> names_{""};
  std::unordered_map<std::string, uint32_t> taken_;  // with the next suffix to try on each
};

}  // namespace spvflow
