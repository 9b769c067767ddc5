#include "server/cli/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "server/host/files.h"

namespace spvflow {
namespace {

namespace fs = std::filesystem;

class Gatherer {
 public:
  void add(const std::string& path, const std::string& stdin_name) {
    std::error_code error;
    if (path == "-") {
      add_file(path, stdin_name.empty() ? path : stdin_name, Found::Named);
    } else if (fs::is_directory(path, error)) {
      walk(path);
    } else {
      add_file(path, path, Found::Named);
    }
  }

  Inputs inputs;

 private:
  enum class Found : uint8_t { Named, InFolder };

  fs::path absolute(const fs::path& path) const { return (working_folder_ / path).lexically_normal(); }

  // Null, and reported once, where the configuration file is faulty.
  std::shared_ptr<const Configuration> configuration_in(const fs::path& folder) {
    const auto [known, is_new] = by_folder_.try_emplace(folder.native());
    if (!is_new) return known->second;
    const fs::path file = find_configuration(folder);
    const auto [read, is_unread] = by_file_.try_emplace(file.native());
    try {
      if (is_unread)
        read->second = std::make_shared<const Configuration>(file.empty() ? Configuration() : read_configuration(file));
    } catch (const Failure& failure) {
      inputs.troubles.emplace_back(failure.what());
    }
    return known->second = read->second;
  }

  void add_file(const std::string& path, const std::string& name, Found found) {
    const fs::path whole = absolute(name);
    const auto configuration = configuration_in(whole.parent_path());
    if (!configuration || (found == Found::InFolder && !configuration->includes(whole))) return;
    const bool excluded = name != "-" && configuration->excludes(whole);
    if ((found == Found::Named || !excluded) && listed_.insert(name).second)
      inputs.files.push_back({path, name, configuration, excluded});
  }

  // Real folders first, so that one reached through a link too is reported under its own name, and only once.
  void walk(const fs::path& root) {
    const size_t first = inputs.files.size();
    std::deque<fs::path> folders{root};
    for (std::error_code error; !folders.empty(); error.clear()) {
      const fs::path folder = std::move(folders.front());
      folders.pop_front();
      if (!walked_.insert(fs::canonical(folder, error).native()).second) continue;
      const std::set<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
      if (error) inputs.troubles.push_back(fmt::format("{}: cannot read: {}", folder.string(), error.message()));
      for (const fs::directory_entry& entry : entries) {
        const fs::path path = folder == "." ? entry.path().filename() : entry.path();
        if (entry.is_regular_file(error))
          add_file(path == "-" ? "./-" : path.string(), path == "-" ? "./-" : path.string(), Found::InFolder);
        if (!entry.is_directory(error) || path.filename().native().starts_with('.')) continue;
        const auto configuration = configuration_in(absolute(path).parent_path());
        if (!configuration || !configuration->excludes(absolute(path)))
          folders.insert(entry.is_symlink(error) ? folders.end() : folders.begin(), path);
      }
    }
    std::ranges::sort(std::span(inputs.files).subspan(first), {}, &Input::name);
  }

  fs::path working_folder_ = fs::current_path();
  std::unordered_map<std::string, std::shared_ptr<const Configuration>> by_folder_;
  std::unordered_map<std::string, std::shared_ptr<const Configuration>> by_file_;
  std::unordered_set<std::string> walked_;
  std::unordered_set<std::string> listed_;
};

}  // namespace

Inputs gather_inputs(const std::vector<std::string>& paths, const std::string& stdin_name) {
  Gatherer gatherer;
  for (const std::string& path : paths) gatherer.add(path, stdin_name);
  if (paths.empty()) gatherer.add(".", stdin_name);
  return std::move(gatherer.inputs);
}

}  // namespace spvflow
