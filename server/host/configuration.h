#pragma once

#include <filesystem>

#include "rules/engine/linter.h"
#include "server/host/device_profile.h"
#include "server/host/grammar_files.h"
#include "server/platform/files.h"

namespace spvflow {

inline constexpr std::string_view configuration_name = ".spvflow.toml";

// Each but the first stands for one of spirv-val's layout options.
enum class BlockLayout : uint8_t { Default, Relaxed, UniformStandard, Scalar, Skip };

inline constexpr std::array<std::pair<std::string_view, BlockLayout>, 5> block_layouts = {
    {{"default", BlockLayout::Default},
     {"relaxed", BlockLayout::Relaxed},
     {"uniform-standard", BlockLayout::UniformStandard},
     {"scalar", BlockLayout::Scalar},
     {"skip", BlockLayout::Skip}}};

// Severities for rules and VUIDs.
struct Levels {
  std::map<const Rule*, Severity> of_rules;
  std::map<std::string, Severity, std::less<>> of_vuids;

  bool operator==(const Levels&) const = default;
  // `name` is a rule or a VUID.
  void set(std::string_view name, Severity severity);
  void lay_over(Settings& settings) const;
};

// One `[[per-path]]` table.
struct PathLevels {
  std::vector<std::string> paths;
  Levels levels;

  bool operator==(const PathLevels&) const = default;
};

// What command-line options or an editor's settings decide. Each that is set wins over the configuration file.
struct Overrides {
  std::string target_environment;
  std::optional<BlockLayout> block_layout;
  std::vector<std::string> options;  // spirv-val's, which come after the configuration's
  GrammarFiles grammars;             // laid over the configuration's
  DeviceFile device;
  Levels levels;
  bool errors_only = false;  // no lint runs, unless `levels` makes it an error
};

struct Configuration {
  std::filesystem::path folder;  // patterns are relative to it
  std::string target_environment;
  std::vector<std::string> include{"*.spvasm"};
  std::vector<std::string> exclude;
  // The `exclude` of each configuration file further up, which is all that still holds of it.
  std::map<std::filesystem::path, std::vector<std::string>> outer_excludes;
  Levels levels;
  std::vector<PathLevels> path_levels;  // a later one wins
  BlockLayout block_layout = BlockLayout::Default;
  std::vector<std::string> options;
  GrammarFiles grammars;
  DeviceFile device;

  bool operator==(const Configuration&) const = default;
  // Paths are absolute and normal.
  bool includes(const std::filesystem::path& file) const;
  bool excludes(const std::filesystem::path& path) const;
  // Null if nothing names one. Within the overrides, and within the file, a named one wins over a device's.
  const Environment* environment(const Overrides& overrides) const;
  // `file` is empty for a module that has no place.
  Settings settings(const Overrides& overrides, const std::filesystem::path& file = {}) const;
};

// The nearest configuration file in this folder or above; empty if there is none.
std::filesystem::path find_configuration(const std::filesystem::path& folder);
// Throws a Failure that names the file and the line.
Configuration read_configuration(const std::filesystem::path& file);

// The configuration of one folder, followed as its file comes, changes and goes. Only a changed file is parsed.
class WatchedConfiguration {
 public:
  explicit WatchedConfiguration(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // True if the configuration is now another.
  bool refresh();
  // The last good one stays while the file is faulty, since it is probably being edited.
  const Configuration& current() const { return current_; }
  const std::string& fault() const { return fault_; }

 private:
  std::filesystem::path folder_;
  std::filesystem::path file_;
  std::vector<std::optional<platform::FileStamp>>
      stamps_;  // of the file, those further up, its grammars and its device
  bool stamp_is_settled_ = false;
  std::optional<std::string> text_;
  Configuration current_;
  std::string fault_;
};

// "unknown target environment `x`", with the nearest known name.
std::string unknown_environment_message(std::string_view name);

}  // namespace spvflow
