#include "server/lsp/preferences.h"

#include <utility>

#include "protocol/lsp_types.h"
#include "server/host/validator.h"

namespace spvflow {

namespace {

namespace setting {
constexpr const char* target_environment = "/targetEnv";
constexpr const char* options = "/options";
constexpr const char* hints = "/hints";
constexpr const char* label_inlays = "/inlayHints/labels";
constexpr const char* divergence_inlays = "/inlayHints/divergence";
constexpr const char* nested_indent = "/format/nestedIndent";
constexpr const char* spirv_val = "/spirvVal/enable";
constexpr const char* spirv_val_path = "/spirvVal/path";
constexpr std::array edge_inlays = {
    std::pair("/inlayHints/break", EdgeKind::Break), std::pair("/inlayHints/continue", EdgeKind::Continue),
    std::pair("/inlayHints/backEdge", EdgeKind::Back), std::pair("/inlayHints/fallthrough", EdgeKind::Fallthrough)};
constexpr std::array others = {target_environment, hints,     label_inlays,  divergence_inlays,
                               nested_indent,      spirv_val, spirv_val_path};
}  // namespace setting

}  // namespace

protocol::Json our_settings(const protocol::Json& sent) {
  using protocol::Json;
  if (sent.contains("spvflow")) return sent["spvflow"];
  const auto is_set = [&](const char* pointer) {
    return protocol::member_or(sent, pointer, Json::object()).is_primitive();
  };
  const bool has_ours =
      protocol::member_or(sent, setting::options, Json::object()).is_array() ||
      std::ranges::any_of(setting::others, is_set) ||
      std::ranges::any_of(setting::edge_inlays, [&](const auto& inlay) { return is_set(inlay.first); });
  return has_ours ? sent : Json();
}

Preferences read_preferences(const protocol::Json& settings, Paths paths) {
  using protocol::member_or;
  Preferences preferences{
      .overrides = {.target_environment = member_or<std::string>(settings, setting::target_environment, ""),
                    .options = member_or(settings, setting::options, std::vector<std::string>())},
      .hints = member_or(settings, setting::hints, true),
      .label_inlays = member_or(settings, setting::label_inlays, true),
      .divergence_inlays = member_or(settings, setting::divergence_inlays, true),
      .nested_indent = member_or(settings, setting::nested_indent, false),
      .spirv_val_asked_for = member_or(settings, setting::spirv_val, false),
      .spirv_val_path = member_or<std::string>(settings, setting::spirv_val_path, "")};
  if (paths == Paths::Refused) preferences.has_refused_path = !std::exchange(preferences.spirv_val_path, "").empty();
  // A client that does not trust its workspace says no.
  preferences.spirv_val = member_or(settings, setting::spirv_val, has_tools(preferences.spirv_val_path));
  for (const auto& [pointer, kind] : setting::edge_inlays)
    if (!member_or(settings, pointer, true)) preferences.hidden_edge_inlays.push_back(kind);
  return preferences;
}

}  // namespace spvflow
