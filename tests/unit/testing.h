#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "analysis/base/characters.h"
#include "server/host/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace spvflow::testing {

// In a CHECK, shows the whole text where the part is missing.
struct Containing {
  std::string part;
  friend bool operator==(const std::string& text, const Containing& wanted) {
    return text.find(wanted.part) != std::string::npos;
  }
  friend std::ostream& operator<<(std::ostream& out, const Containing& wanted) {
    return out << "…" << wanted.part << "…";
  }
};

inline std::string example_of(std::string_view rule) { return example_module(find_rule(rule)->example); }
inline std::string loop_example() { return read_file(SPVFLOW_SOURCE "/examples/dead-after-break.spvasm"); }

}  // namespace spvflow::testing
