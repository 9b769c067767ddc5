#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spvflow::grammar {

// A grammar file in SPIRV-Headers' format, as plain values.
struct Overlay {
  struct Parameter {
    std::string kind;
    std::string quantifier;
    std::string name;
  };
  // An instruction or an enumerant.
  struct Item {
    std::vector<std::string> spellings;  // the main one first
    uint32_t number = 0;
    std::string group;
    std::vector<Parameter> operands;
    std::string version;
    std::string last_version;
    std::string capabilities;  // as in an Availability
    std::string extensions;
  };
  struct Kind {
    std::string name;
    std::string category;
    std::vector<Item> enumerants;
  };

  std::string file_name;  // one that starts with `extinst.` holds a set of extended instructions
  std::vector<Item> instructions;
  std::vector<Kind> kinds;
};

// Adds the overlay's names to the grammar of this process, and replaces those that it repeats. Text parsed earlier
// stays safe to read. Returns what is wrong with a faulty one, which changes nothing. Calls may not overlap.
std::string lay_over(const Overlay& overlay);

// Rises with each overlay.
uint64_t overlay_count();

}  // namespace spvflow::grammar
