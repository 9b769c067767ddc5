#pragma once

#include <string>

namespace spvflow {

// A part of the job that could not be done.
struct Trouble {
  std::string file;  // as reported; empty if `why` stands alone
  std::string why;

  std::string message() const { return file.empty() ? why : file + ": " + why; }
};

}  // namespace spvflow
