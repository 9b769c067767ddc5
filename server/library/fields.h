#pragma once

#include <deque>

#include "server/library/spvflow.h"
#include "server/report/report.h"

namespace spvflow {

// Diagnostics as the structs of the C interface, with the strings that those point to.
class DiagnosticFields {
 public:
  explicit DiagnosticFields(const FileReport& file);

  const spvflow_diagnostic& operator[](size_t index) const { return diagnostics_[index]; }

 private:
  const char* kept(std::string_view text) { return strings_.emplace_back(text).c_str(); }
  spvflow_place place_of(const FileReport& file, Locator& locator, Range in_file, uint32_t offset);

  std::deque<std::string> strings_;
  std::deque<std::vector<spvflow_note>> notes_;
  std::vector<spvflow_diagnostic> diagnostics_;
};

}  // namespace spvflow
