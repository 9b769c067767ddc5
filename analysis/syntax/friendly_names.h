#pragma once

#include <unordered_map>

#include "analysis/ir/binary.h"
#include "analysis/syntax/operand_speller.h"

namespace spvflow {

// Names for a binary's ids, as people know them from spirv-dis: from OpName, built-ins, types and constants.
class FriendlyNames {
 public:
  FriendlyNames(const Binary& binary, const OperandSpeller& speller)
      : binary_(binary), speller_(speller), places_(binary.id_count()) {}

  // In the order of the module.
  void learn(Inst inst);
  // Without the `%`. Empty if nothing has named it.
  std::string_view given(Id id) const { return names_[places_[id]]; }

 private:
  std::string describe(Inst inst) const;
  void claim(Id id, std::string wanted);

  const Binary& binary_;
  const OperandSpeller& speller_;
  Table<Id, uint32_t> places_;  // in the names
  std::vector<std::string> names_{""};
  std::unordered_map<std::string, uint32_t> taken_;  // with the next suffix to try on each
};

}  // namespace spvflow
