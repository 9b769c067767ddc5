#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spvflow {

// A grammar file in SPIRV-Headers' format, as plain values.
struct GrammarFile {
  struct Parameter {
    std::string kind;
    std::string quantifier;
    std::string name;
  };

  // An instruction or an enumerant.
  struct Item {
    std::vector<std::string> spellings;  // the main one first
    uint32_t number = 0;
    std::string group;  // an instruction's class
    std::vector<Parameter> operands;
    std::string version;
    std::string last_version;
    std::vector<std::string> capabilities;
    std::vector<std::string> extensions;
  };

  struct Kind {
    std::string name;
    std::string category;
    std::vector<Item> enumerants;
  };

  std::string name;  // one that starts with `extinst.` holds a set of extended instructions
  std::vector<Item> instructions;
  std::vector<Kind> kinds;
  std::vector<std::string> extensions;  // that no item mentions

  bool is_extended_set() const { return name.starts_with("extinst."); }
};

}  // namespace spvflow
