#include "server/lsp/preferences.h"

#include "protocol/lsp_types.h"
#include "server/host/validator.h"

namespace spvflow {

Preferences read_preferences(const protocol::Json& settings) {
  using protocol::member_or;
  Preferences preferences{.overrides = {.target_environment = member_or<std::string>(settings, "/targetEnv", "")},
                          .hints = member_or(settings, "/hints", true),
                          .label_inlays = member_or(settings, "/inlayHints/labels", true),
                          .nested_indent = member_or(settings, "/format/nestedIndent", false),

                          .spirv_val_path = member_or<std::string>(settings, "/spirvVal/path", "")};
  // A client that does not trust its workspace says no.
  preferences.spirv_val_asked_for = member_or(settings, "/spirvVal/enable", false);
  preferences.spirv_val = member_or(settings, "/spirvVal/enable", has_tools(preferences.spirv_val_path));
  for (const auto& [pointer, kind] :
       {std::pair("/inlayHints/break", EdgeKind::Break), std::pair("/inlayHints/continue", EdgeKind::Continue),
        std::pair("/inlayHints/backEdge", EdgeKind::Back), std::pair("/inlayHints/fallthrough", EdgeKind::Fallthrough)})
    if (!member_or(settings, pointer, true)) preferences.hidden_edge_inlays.push_back(kind);
  return preferences;
}

}  // namespace spvflow
