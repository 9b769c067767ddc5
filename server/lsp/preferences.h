#pragma once

#include "analysis/flow/flow.h"
#include "protocol/json_rpc.h"
#include "server/host/configuration.h"

namespace spvflow {

// The editor's settings; see docs/editors.md.
struct Preferences {
  Overrides overrides;
  bool hints = true;
  std::vector<EdgeKind> hidden_edge_inlays;
  bool label_inlays = true;
  bool divergence_inlays = true;
  bool nested_indent = false;
  bool spirv_val = false;
  bool spirv_val_asked_for = false;  // if not, it runs only because it was found, and failures to run are not shown
  std::string spirv_val_path;
  bool has_refused_path = false;
};

// Whether to accept settings that name a program to run or a file to read, which the server would do with its own
// user's rights.
enum class Paths : uint8_t { Taken, Refused };

// Among the settings that a client sends, which may be for another server: those under "spvflow", or else all of them
// if any is ours. Null if there are none.
protocol::Json our_settings(const protocol::Json& sent);
Preferences read_preferences(const protocol::Json& settings, Paths paths);

}  // namespace spvflow
