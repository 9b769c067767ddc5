#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

namespace spvflow {

// C++ source that defines constant arrays. Equal arrays are written once.
class Constants {
 public:
  // An expression for these rows, which converts to a span of them or to a pointer to the first.
  std::string array(std::string_view type, const std::vector<std::string>& rows) {
    if (rows.empty()) return "{}";
    const auto [known, is_new] = names_.emplace(fmt::format("{}[] = {{\n  {}}};\n", type, fmt::join(rows, ",\n  ")),
                                                fmt::format("array_{}", names_.size()));
    if (is_new) source_ += fmt::format("constexpr {} {}{}", type, known->second, known->first.substr(type.size()));
    return known->second;
  }

  const std::string& source() const { return source_; }

 private:
  std::map<std::string, std::string> names_;
  std::string source_;
};

}  // namespace spvflow
