#pragma once

#include "analysis/vulkan/needs.h"
#include "rules/engine/linter.h"

// What each module of a document needs of a Vulkan device, as a list for people.
namespace spvflow {

struct ListedNeed {
  vulkan::Need need;
  Range range;  // in the assembly
  bool is_met_everywhere;
};

struct ModuleNeeds {
  uint32_t begin;  // of its first instruction
  bool has_errors;
  vulkan::Version version;        // the lowest
  std::vector<ListedNeed> needs;  // each limit once, where most of it is needed
  std::vector<std::pair<Range, std::string>> gaps;
};

// It changes the linter's settings, to learn which layouts the blocks need.
std::vector<ModuleNeeds> list_needs(Linter& linter);

}  // namespace spvflow
