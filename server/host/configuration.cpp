#include "server/host/configuration.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "rules/engine/shown.h"
#include "rules/engine/vuids.h"
#include "server/host/files.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

namespace fs = std::filesystem;

// As in .gitignore: a pattern without a slash matches at any depth, `**` spans folders, and a folder takes its
// contents.
bool glob_matches(std::string_view pattern, const fs::path& relative) {
  if (pattern.ends_with('/')) pattern.remove_suffix(1);
  const fs::path parts = pattern.find('/') == std::string_view::npos
                             ? "**" / platform::path_named(pattern)
                             : platform::path_named(pattern).relative_path().lexically_normal();
  const std::vector<fs::path> names(relative.begin(), relative.end());
  std::vector<bool> matched(names.size() + 1);  // how many leading names the parts so far can take
  matched[0] = true;
  for (const fs::path& part : parts) {
    std::vector<bool> next(matched.size());
    for (size_t i = 0; i < matched.size(); ++i)
      next[i] = part == "**" ? matched[i] || (i > 0 && next[i - 1])
                             : i > 0 && matched[i - 1] && platform::name_matches(part, names[i - 1]);
    matched = std::move(next);
  }
  return std::ranges::count(matched, true) > 0;
}

constexpr auto top_keys =
    std::to_array<std::string_view>({"target-env", "block-layout", "options", "grammar", "device", "device-profile",
                                     "include", "exclude", "rules", "per-path"});

std::string configuration_text(const fs::path& file) try { return read_file(file); } catch (const Failure& failure) {
  throw Failure(fmt::format("{}: {}", file.string(), failure.what()));
}

std::vector<fs::path> configurations_above(fs::path file) {
  std::vector<fs::path> files;
  while (file.parent_path().has_relative_path()) {
    file = find_configuration(file.parent_path().parent_path());
    if (!file.empty()) files.push_back(file);
  }
  return files;
}

class ConfigurationReader {
 public:
  ConfigurationReader(const fs::path& file, std::string_view contents) : file_(file), contents_(contents) {}

  Configuration read() const {
    Configuration configuration{file_.parent_path()};
    const toml::table all = parsed();
    for (const auto& [key, value] : all) {
      if (key == "target-env") {
        configuration.target_environment = text(value, "target-env");
        if (!version_of_environment(configuration.target_environment))
          refuse(value.source(), unknown_environment_message(configuration.target_environment));
      } else if (key == "include" || key == "exclude") {
        (key == "include" ? configuration.include : configuration.exclude) = patterns(value, key);
      } else if (key == "block-layout") {
        configuration.block_layout = block_layout(value);
      } else if (key == "options") {
        configuration.options = options(value);
      } else if (key == "grammar") {
        configuration.grammars = grammars(value);
      } else if (key == "device") {
        configuration.device = device(value, all.get("device-profile"));
      } else if (key == "device-profile") {
        if (!all.contains("device")) refuse(key.source(), "device-profile chooses within the file that `device` names");
      } else if (key == "rules") {
        configuration.levels = levels(value);
      } else if (key == "per-path") {
        configuration.path_levels = path_levels(value);
      } else {
        Nearest nearest(key, Nearest::any_distance);
        for (const std::string_view known : top_keys) nearest.offer(known);
        refuse(key.source(), fmt::format("unknown key {}; {}", in_backticks(key),
                                         find_rule(key) ? "a rule goes under [rules]"
                                                        : fmt::format("the nearest is `{}`", nearest.best())));
      }
    }
    for (const fs::path& outer : configurations_above(file_))
      configuration.outer_excludes[outer] = ConfigurationReader(outer, configuration_text(outer)).read_exclude();
    return configuration;
  }

 private:
  std::vector<std::string> read_exclude() const {
    const toml::table all = parsed();
    const toml::node* exclude = all.get("exclude");
    return exclude ? patterns(*exclude, "exclude") : std::vector<std::string>();
  }

  [[noreturn]] void refuse(const toml::source_region& where, std::string_view why) const {
    // A repository can link to any file, and the reason may quote a part of it.
    if (platform::real_path(file_).extension() != ".toml")
      why = "this is not a valid configuration; it links to a file not named *.toml, whose text is not quoted";
    throw Failure(fmt::format("{}:{}:{}: {}", file_.string(), where.begin.line, where.begin.column, why));
  }

  toml::table parsed() const {
    // toml++ recurses on the parts of a dotted key, and limits only other nesting.
    constexpr ptrdiff_t most_dots = 10'000;
    if (std::ranges::count(contents_, '.') > most_dots)
      throw Failure(fmt::format("{}: a configuration may hold at most {} dots", file_.string(), most_dots));
    try {
      return toml::parse(contents_);
    } catch (const toml::parse_error& error) {
      refuse(error.source(), error.description());
    }
  }

  std::string text(const toml::node& value, std::string_view what) const {
    if (!value.is_string()) refuse(value.source(), fmt::format("{} must be a string", what));
    return value.as_string()->get();
  }

  std::vector<std::string> patterns(const toml::node& value, std::string_view key) const {
    if (!value.is_array())
      refuse(value.source(), fmt::format("{} must be a list of patterns, such as [\"*.spvasm\"]", key));
    std::vector<std::string> all;
    for (const toml::node& item : *value.as_array()) {
      all.push_back(platform::with_slashes(text(item, "a pattern")));
      if (all.back().empty()) refuse(item.source(), "a pattern cannot be empty");
    }
    return all;
  }

  BlockLayout block_layout(const toml::node& value) const {
    for (const auto& [name, layout] : block_layouts)
      if (name == text(value, "block-layout")) return layout;
    refuse(value.source(), R"(block-layout is "default", "relaxed", "uniform-standard", "scalar" or "skip")");
  }

  std::vector<std::string> options(const toml::node& value) const {
    if (!value.is_array()) refuse(value.source(), R"(options must be a list, such as ["--max-id-bound", "1000"])");
    std::vector<std::string> all;
    for (const toml::node& item : *value.as_array()) all.push_back(text(item, "an option"));
    if (const std::string fault = ValidatorOptions().read(all); !fault.empty()) refuse(value.source(), fault);
    return all;
  }

  DeviceFile device(const toml::node& value, const toml::node* profile) const {
    const fs::path file = file_.parent_path() / platform::path_named(text(value, "device"));
    const std::string name = profile ? text(*profile, "device-profile") : "";
    try {
      return DeviceFile::read(file, name);
    } catch (const Failure& failure) {
      refuse(value.source(), failure.what());
    }
  }

  GrammarFiles grammars(const toml::node& value) const {
    if (!value.is_array()) refuse(value.source(), R"(grammar must be a list of files, such as ["next.grammar.json"])");
    GrammarFiles all;
    for (const toml::node& item : *value.as_array()) {
      const fs::path file = file_.parent_path() / platform::path_named(text(item, "a grammar file"));
      try {
        all.add(file);
      } catch (const Failure& failure) {
        refuse(item.source(), failure.what());
      }
    }
    return all;
  }

  Levels levels(const toml::node& rules) const {
    if (!rules.is_table()) refuse(rules.source(), "rules must be a table, written [rules]");
    Levels all;
    for (const auto& [name, value] : *rules.as_table()) {
      const Rule* rule = find_rule(name);
      const bool is_top_key = name != "rules" && std::ranges::count(top_keys, name.str()) > 0;
      if (!rule && !is_vuid(name))
        refuse(name.source(),
               is_top_key ? fmt::format("{} goes above [rules]", name.str()) : unknown_rule_message(name));
      const std::optional<Severity> severity = severity_named(value.value_or(std::string_view()));
      if (!severity) refuse(value.source(), R"(a rule is set to "off", "hint", "warning" or "error")");
      all.set(name, *severity);
    }
    return all;
  }

  std::vector<PathLevels> path_levels(const toml::node& value) const {
    if (!value.is_array_of_tables()) refuse(value.source(), "per-path must be tables, each written [[per-path]]");
    std::vector<PathLevels> all;
    for (const toml::node& item : *value.as_array()) {
      const toml::table& table = *item.as_table();
      for (const auto& [key, unused] : table)
        if (key != "paths" && key != "rules")
          refuse(key.source(), fmt::format("unknown key {}; [[per-path]] has `paths` and `rules`", in_backticks(key)));
      if (table.size() < 2) refuse(item.source(), "[[per-path]] needs both `paths` and `rules`");
      all.push_back({patterns(*table.get("paths"), "paths"), levels(*table.get("rules"))});
    }
    return all;
  }

  const fs::path& file_;
  std::string_view contents_;
};

}  // namespace

void Levels::set(std::string_view name, Severity severity) {
  const Rule* rule = find_rule(name);
  (rule ? of_rules[rule] : of_vuids[std::string(name)]) = severity;
}

void Levels::lay_over(Settings& settings) const {
  for (const auto& [rule, severity] : of_rules) {
    settings.severities[rule] = severity;
    // Whoever passes over files that cannot be read means binaries too.
    if (rule->name == "not-text" && !of_rules.contains(find_rule("damaged-binary")))
      settings.severities[find_rule("damaged-binary")] = severity;
  }
  for (const auto& [vuid, severity] : of_vuids) settings.vuid_severities[vuid] = severity;
}

bool Configuration::includes(const fs::path& file) const {
  const auto matches = [&](const std::string& pattern) {
    const bool by_name = pattern.find('/') == std::string::npos;
    return by_name ? platform::name_matches(platform::path_named(pattern), file.filename())
                   : glob_matches(pattern, file.lexically_relative(folder));
  };
  return std::ranges::any_of(include, matches);
}

bool Configuration::excludes(const fs::path& path) const {
  const auto any_matches = [&](const std::vector<std::string>& patterns, const fs::path& base) {
    return std::ranges::any_of(
        patterns, [&](const std::string& pattern) { return glob_matches(pattern, path.lexically_relative(base)); });
  };
  return any_matches(exclude, folder) || std::ranges::any_of(outer_excludes, [&](const auto& outer) {
           return any_matches(outer.second, outer.first.parent_path());
         });
}

const Environment* Configuration::environment(const Overrides& overrides) const {
  if (!overrides.target_environment.empty()) return find_environment(overrides.target_environment);
  if (overrides.device.device) return &overrides.device.device->environment();
  return target_environment.empty() && device.device ? &device.device->environment()
                                                     : find_environment(target_environment);
}

Settings Configuration::settings(const Overrides& overrides, const fs::path& file) const {
  const std::shared_ptr<const vulkan::Device>& named = (overrides.device.device ? overrides.device : device).device;
  ValidatorOptions chosen = named ? named->options() : ValidatorOptions();
  if (overrides.block_layout || (block_layout != BlockLayout::Default && !overrides.device.device)) {
    const BlockLayout layout = overrides.block_layout.value_or(block_layout);
    chosen.relax_block_layout = layout == BlockLayout::Relaxed;
    chosen.uniform_buffer_standard_layout = layout == BlockLayout::UniformStandard;
    chosen.scalar_block_layout = layout == BlockLayout::Scalar;
    chosen.skip_block_layout = layout == BlockLayout::Skip;
  }
  // Both lists were checked where they were given.
  chosen.read(options);
  chosen.read(overrides.options);
  Settings settings{{environment(overrides), chosen, named}};
  levels.lay_over(settings);
  const auto matches = [&](const std::string& pattern) {
    return glob_matches(pattern, file.lexically_relative(folder));
  };
  for (const PathLevels& some : path_levels)
    if (!file.empty() && std::ranges::any_of(some.paths, matches)) some.levels.lay_over(settings);
  if (overrides.errors_only) {
    settings.least_shown = Severity::Error;
    std::erase_if(settings.severities, [](const auto& level) {
      return level.second == Severity::Error && level.first->severity != Severity::Error &&
             !tells_what_is_unchecked(*level.first);
    });
  }
  overrides.levels.lay_over(settings);
  return settings;
}

fs::path find_configuration(const fs::path& folder) {
  for (fs::path at = folder; !at.empty(); at = at.parent_path()) {
    std::error_code error;
    if (fs::is_regular_file(at / configuration_name, error)) return at / configuration_name;
    if (at == at.parent_path()) break;
  }
  return {};
}

Configuration read_configuration(const fs::path& file) {
  return ConfigurationReader(file, configuration_text(file)).read();
}

bool WatchedConfiguration::refresh() {
  // The coarsest clock of a file system. Until that long after a write, another may leave the same stamp.
  constexpr std::chrono::seconds clock_tick(2);
  const fs::path file = find_configuration(folder_);
  std::vector stamps{platform::stamp_of(file)};
  const std::vector<fs::path> outer_files = configurations_above(file);
  for (const fs::path& outer : outer_files) stamps.push_back(platform::stamp_of(outer));
  for (const fs::path& grammar : current_.grammars.paths()) stamps.push_back(platform::stamp_of(grammar));
  if (current_.device.device) stamps.push_back(platform::stamp_of(current_.device.path));
  // The fault may lie in a grammar or a profile, which is then not among those watched.
  const bool rests_on_others = !current_.grammars.paths().empty() || current_.device.device || !fault_.empty() ||
                               !outer_files.empty() || !current_.outer_excludes.empty();
  if (file == file_ && stamps == stamps_ && stamp_is_settled_ && fault_.empty()) return false;
  stamp_is_settled_ = std::ranges::all_of(stamps, [&](const std::optional<platform::FileStamp>& one) {
    return !one || one->changed + clock_tick < std::chrono::system_clock::now();
  });
  stamps_ = stamps;
  if (std::exchange(file_, file) != file) text_.reset();
  try {
    const std::optional<std::string> before = std::exchange(text_, std::nullopt);
    text_ = file.empty() ? "" : configuration_text(file);
    if (text_ == before && !rests_on_others) return false;
    Configuration read = ConfigurationReader(file, *text_).read();
    fault_.clear();
    // Settings know a device by its address, so an equal one must not take its place.
    if (read == current_) return false;
    current_ = std::move(read);
    return true;
  } catch (const Failure& failure) {
    fault_ = failure.what();
    return false;
  }
}

std::string unknown_environment_message(std::string_view name) {
  Nearest nearest(name, Nearest::any_distance);
  for (const std::string_view known : environment_names()) nearest.offer(known);
  return fmt::format("unknown target environment {}; the nearest is `{}`", in_backticks(name), nearest.best());
}

}  // namespace spvflow
