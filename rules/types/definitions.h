#pragma once

#include <map>

#include "rules/core/typing.h"

namespace spvflow {

// A value whose uses all refuse its type, and that could as well have another, is wrong where it is defined. The errors
// at its uses then follow from that one.
class DoubtedDefinitions {
 public:
  DoubtedDefinitions(const Context& context, Typing& typing) : context_(context), typing_(typing) {}

  void add(const TypeError& error);
  // These two have rules of their own, which report the use.
  void add_phi(Phi phi);
  void add_return(Inst inst);

  void report();

 private:
  struct Doubt {
    Operand first_use;
    std::string objection;  // of that use
    Id wanted;              // none if no use asks for just one type
    bool uses_differ = false;
    size_t objections = 0;
    size_t uses = 0;  // that care
  };

  void add(Operand use, Id wanted, const std::string& objection);
  void count_uses();
  bool could_have(Inst definition, Id type);
  void blame(Inst definition, const Doubt& doubt);

  const Context& context_;
  Typing& typing_;
  std::map<Id, Doubt> doubts_;
  std::vector<Phi> lone_phis_;  // whose one value has another type
};

// The types that an OpUndef may have been meant to have, going by the rest of an instruction that refuses it.
std::vector<Id> types_beside(const Model& model, Operand use, Id wanted);

}  // namespace spvflow
