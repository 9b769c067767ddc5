#include "server/cli/inputs.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "server/cli/ignored.h"
#include "server/host/files.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

namespace fs = std::filesystem;

// Most files of a tree are passed over here, at the cost of reading them once; binary ones, of their start.
bool is_worth_reading(const fs::path& path) try {
  constexpr size_t start_bytes = 32768;
  const std::string start = platform::read_start(path, start_bytes);
  if (is_foreign_binary(start)) return false;
  if (may_hold_spirv(start)) return true;
  std::error_code gone;
  return start.size() == start_bytes && fs::file_size(path, gone) <= max_document_size &&
         may_hold_spirv(read_file(path));
} catch (const Failure&) {
  return true;  // so that the trouble is reported in its turn
}

class Gatherer {
 public:
  explicit Gatherer(Sweep sweep) : sweep_(sweep) {}

  void add(const fs::path& path, const fs::path& stdin_name) {
    std::error_code error;
    if (path == "-") {
      add_file(path, stdin_name.empty() ? path : stdin_name, Found::Named);
    } else if (const fs::file_status status = fs::symlink_status(path, error); fs::is_regular_file(status)) {
      add_file(path, path, Found::Named, Link::No);
    } else if (fs::is_directory(path, error)) {
      const size_t candidates = candidates_;
      const bool is_new = !walked_.contains(platform::real_path(path).string());
      walk(path);
      if (is_new && candidates == candidates_) inputs.barren_folders.push_back(platform::with_slashes(path.string()));
    } else {
      add_file(path, path, Found::Named);
    }
  }

  Inputs inputs;

 private:
  enum class Found : uint8_t { Named, InFolder };
  enum class Link : uint8_t { No, Perhaps };
  struct Folder {
    fs::path place;
    std::shared_ptr<const Configuration> configuration;
    bool is_behind_link = false;
  };

  fs::path absolute(const fs::path& path) const { return (working_folder_ / path).lexically_normal(); }

  // Null, and reported once, where the configuration file is faulty.
  std::shared_ptr<const Configuration> configuration_in(const fs::path& folder) {
    const auto [known, is_new] = by_folder_.try_emplace(folder.string());
    if (!is_new) return known->second;
    const fs::path file = find_configuration(folder);
    const auto [read, is_unread] = by_file_.try_emplace(file.string());
    try {
      if (is_unread)
        read->second = std::make_shared<const Configuration>(file.empty() ? Configuration() : read_configuration(file));
    } catch (const Failure& failure) {
      inputs.troubles.push_back({.why = failure.what()});
    }
    return known->second = read->second;
  }

  const Folder& folder_named(const fs::path& name) {
    const auto [known, is_new] = folders_.try_emplace(name.string());
    if (is_new) {
      const fs::path place = absolute(name / "any").parent_path();
      known->second = {place, configuration_in(place), names_through_links(working_folder_ / name).size() > 1};
    }
    return known->second;
  }

  void add_file(const fs::path& path, const fs::path& name, Found found, Link link = Link::Perhaps) {
    const auto& [place, configuration, is_behind_link] = folder_named(name.parent_path());
    if (!configuration) return;
    const fs::path whole = place / name.filename();
    FileHint::Found how = FileHint::Found::BySearch;
    if (path == "-" || (found == Found::Named && sweep_ == Sweep::Included)) how = FileHint::Found::Named;
    if (configuration->includes(whole)) how = FileHint::Found::Included;
    if (how == FileHint::Found::BySearch && (sweep_ == Sweep::Included || !is_worth_reading(path))) return;
    ++candidates_;
    // A file is excluded if any name on the way to it is, under the configuration that applies there.
    const std::vector<fs::path> aliases = name != "-" && (is_behind_link || link == Link::Perhaps)
                                              ? names_through_links(working_folder_ / name)
                                              : std::vector<fs::path>();
    bool excluded = name != "-" && configuration->excludes(whole);
    for (const fs::path& alias : aliases) {
      const auto governing = configuration_in(alias.parent_path());
      if (!governing) return;
      excluded = excluded || governing->excludes(alias);
    }
    if (excluded && found == Found::InFolder) return;
    // An excluded link does not stand for its target, which may be wanted under its own name.
    const fs::path& identity = excluded || aliases.empty() ? whole : aliases.back();
    if (listed_.insert(path == "-" ? "-" : platform::name_key(identity)).second)
      inputs.files.push_back({path, platform::with_slashes(name.string()), configuration, excluded, how});
  }

  // A repository within another has rules of its own.
  void learn_ignored(const fs::path& folder, const fs::path& root) {
    if (std::error_code absent; sweep_ == Sweep::All && (folder == root || fs::exists(folder / ".git", absent)))
      for (const fs::path& path : ignored_by_git(folder)) ignored_.insert(platform::name_key(folder / path));
  }

  // Real folders and files first, so that one reached through a link too is reported under its own name, and only once.
  void walk(const fs::path& root) {
    const size_t first = inputs.files.size();
    std::deque<fs::path> folders{root};
    std::vector<fs::path> linked_files;
    for (std::error_code error; !folders.empty(); error.clear()) {
      const fs::path folder = std::move(folders.front());
      folders.pop_front();
      if (!walked_.insert(platform::real_path(folder).string()).second) continue;
      learn_ignored(folder, root);
      std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
      std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) -> auto& { return entry.path().native(); });
      if (error)
        inputs.troubles.push_back({platform::with_slashes(folder.string()), "cannot read: " + error.message()});
      for (const fs::directory_entry& entry : entries) {
        if (!ignored_.empty() && ignored_.contains(platform::name_key(entry.path()))) continue;
        const fs::path path = folder == "." ? entry.path().filename() : entry.path();
        if (entry.is_regular_file(error)) {
          const fs::path name = path == "-" ? "./-" : path;
          if (entry.is_symlink(error)) {
            linked_files.push_back(name);
          } else {
            add_file(name, name, Found::InFolder, Link::No);
          }
        }
        if (!entry.is_directory(error) || path.filename().native().starts_with('.')) continue;
        const auto configuration = configuration_in(absolute(path).parent_path());
        if (!configuration || !configuration->excludes(absolute(path)))
          folders.insert(entry.is_symlink(error) ? folders.end() : folders.begin(), path);
      }
    }
    for (const fs::path& name : linked_files) add_file(name, name, Found::InFolder);
    std::ranges::sort(std::span(inputs.files).subspan(first), {}, &Input::name);
  }

  Sweep sweep_;
  size_t candidates_ = 0;
  std::unordered_set<std::string> ignored_;
  fs::path working_folder_ = fs::current_path();
  std::unordered_map<std::string, std::shared_ptr<const Configuration>> by_folder_;
  std::unordered_map<std::string, std::shared_ptr<const Configuration>> by_file_;
  std::unordered_map<std::string, Folder> folders_;  // as they are spelt
  std::unordered_set<std::string> walked_;
  std::unordered_set<std::string> listed_;
};

}  // namespace

Inputs gather_inputs(const std::vector<std::string>& paths, const std::string& stdin_name, Sweep sweep) {
  Gatherer gatherer(sweep);
  for (const std::string& path : paths) gatherer.add(platform::path_named(path), platform::path_named(stdin_name));
  if (paths.empty()) gatherer.add(".", "");
  return std::move(gatherer.inputs);
}

}  // namespace spvflow
