#pragma once

#include "analysis/source/origin.h"

namespace spvflow {

// The environments that a lit test's `RUN:` comments give its tools. The first for each counts.
class RunLines {
 public:
  void read(std::string_view comment);
  void apply_to(Origin& origin) const;

 private:
  std::string_view validator_;
  std::string_view other_tool_;
};

}  // namespace spvflow
