#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/library/spvflow.h"

// The two libraries that the benchmark sets side by side, so that no figure counts the start of a process.
namespace spvflow::testing {

// That of the spirv-val on PATH, at its fastest setting. It is loaded as the benchmark runs, so no build needs it.
class PeerLibrary {
 public:
  explicit PeerLibrary(const char* environment);
  PeerLibrary(const PeerLibrary&) = delete;
  PeerLibrary& operator=(const PeerLibrary&) = delete;
  ~PeerLibrary();

  // Empty if the text is refused.
  std::string assemble(std::string_view text) const;
  std::string disassemble(const std::string& binary) const;
  bool accepts(const std::string& binary) const;

 private:
  void* context_;
  void* options_;
};

class OwnLibrary {
 public:
  explicit OwnLibrary(const std::vector<const char*>& options);

  // Throws if the module has an error.
  void check(const std::string& module) const;

 private:
  std::unique_ptr<spvflow_context, decltype(&spvflow_context_destroy)> context_;
};

}  // namespace spvflow::testing
