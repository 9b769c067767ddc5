#pragma once

#include "analysis/model/module.h"

namespace spvflow {

// Finds the defined ids whose names are one slip from a word, without reading them all. Two words are that close only
// if dropping at most a letter from each makes them equal.
class IdSpellings {
 public:
  explicit IdSpellings(const Module& module);

  // Perhaps with some that are further off.
  std::vector<Id> close_to(std::string_view name) const;

 private:
  std::vector<std::pair<size_t, Id>> by_hash_;  // of each name, whole and less each letter
};

}  // namespace spvflow
