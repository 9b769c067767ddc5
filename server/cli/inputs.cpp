#include "server/cli/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "analysis/base/spelling.h"
#include "analysis/source/other_contents.h"
#include "analysis/source/text_scan.h"
#include "server/cli/ignored.h"
#include "server/host/files.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

namespace fs = std::filesystem;

constexpr size_t start_bytes = 32768;

// Skips most files of a tree after one read; of a binary file, only the start is read.
bool is_worth_reading(const fs::path& path) try {
  const std::string start = platform::read_start(path, start_bytes);
  if (is_foreign_binary(start)) return false;
  if (may_hold_spirv(start)) return true;
  std::error_code gone;
  return start.size() == start_bytes && fs::file_size(path, gone) <= max_document_size &&
         may_hold_spirv(read_file(path));
} catch (const Failure&) {
  return true;  // so that the trouble is reported in its turn
}

// A hook names every file of a commit, so under --all being named does not show that a file is meant as SPIR-V.
bool holds_spirv(const fs::path& path) try {
  std::error_code gone;
  if (!fs::is_regular_file(path, gone)) return true;  // a pipe can be read only once
  std::string start = platform::read_start(path, start_bytes);
  if (is_spirv_binary(start)) return true;
  if (is_foreign_binary(start)) {
    const bool is_utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") || start.find('\0') < 2;
    std::erase(start, '\0');
    return is_utf16 && start.find("OpCapability ") != std::string::npos;
  }
  if (scan_text(start).is_assembly()) return true;
  if (!is_worth_reading(path)) return false;
  const Source found = read_source(read_file(path), {path.filename().string(), FileHint::Found::BySearch});
  return !found.assembly || !found.assembly->empty() || !found.why_unreadable.empty();
} catch (const Failure&) {
  return true;
}

class Gatherer {
 public:
  Gatherer(const GrammarFiles& more_grammars, FolderSearch search) : more_grammars_(more_grammars), search_(search) {}

  void add(const fs::path& path, const fs::path& stdin_name) {
    std::error_code error;
    if (path == "-") {
      add_file(path, stdin_name.empty() ? path : stdin_name, Found::Named);
    } else if (const fs::file_status status = fs::symlink_status(path, error); fs::is_regular_file(status)) {
      add_file(path, path, Found::Named, Link::No);
    } else if (fs::is_directory(path, error)) {
      const size_t candidates = candidates_;
      const std::string name = platform::with_slashes(path.string());
      const bool is_new = !walked_.contains(folders_given_->emplace_back(platform::real_path(path)).string());
      walk(path);
      const Folder& folder = folder_named(path);
      if (walks_.back().second == 0 && folder.configuration && folder.configuration->excludes(folder.place)) {
        excluded_.push_back(name);
      } else if (is_new && candidates == candidates_) {
        inputs_.empty_folders.push_back(name);
      }
    } else {
      add_file(path, path, Found::Named);
    }
  }

  Inputs finish() {
    constexpr size_t most_names = 5;
    for (const auto& [first, count] : walks_)
      std::ranges::sort(std::span(inputs_.files).subspan(first, count), {}, &Input::name);
    const auto tell = [&](const std::vector<std::string>& names, std::string_view why) {
      if (!names.empty())
        inputs_.notices.push_back(fmt::format("passed over {}: {}", why, abridged_list(names, most_names)));
    };
    tell(excluded_, "as excluded by the configuration");
    tell(without_spirv_, "for holding no SPIR-V");
    return std::move(inputs_);
  }

 private:
  enum class Found : uint8_t { Named, InFolder, IgnoredByGit };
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
      if (is_unread) {
        Configuration configuration = file.empty() ? Configuration() : read_configuration(file);
        configuration.grammars.add(more_grammars_);
        read->second = std::make_shared<const Configuration>(std::move(configuration));
      }
    } catch (const Failure& failure) {
      inputs_.troubles.push_back({.why = failure.what()});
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

  FileHint::Found how_found(const fs::path& path, Found found) const {
    if (path == "-" || (found == Found::Named && search_ == FolderSearch::Included)) return FileHint::Found::Named;
    const bool is_meant = is_named_as_binary(path.filename().string()) || (found == Found::Named && holds_spirv(path));
    return is_meant ? FileHint::Found::Named : FileHint::Found::BySearch;
  }

  // A file that is reached again keeps its place, and is read in the way that covers more.
  void list(const std::string& identity, Input input) {
    const auto [known, is_new] = listed_.try_emplace(identity, inputs_.files.size());
    if (is_new) return inputs_.files.push_back(std::move(input));
    Input& earlier = inputs_.files[known->second];
    if (!input.folders_given) earlier.folders_given = nullptr;
    if (earlier.found == FileHint::Found::BySearch && input.found != FileHint::Found::BySearch)
      earlier = std::move(input);
  }

  void add_file(const fs::path& path, const fs::path& name, Found found, Link link = Link::Perhaps) {
    const auto& [place, configuration, is_behind_link] = folder_named(name.parent_path());
    if (!configuration) return;
    const fs::path whole = place / name.filename();
    const bool is_named = found == Found::Named;
    const bool is_included = configuration->includes(whole);
    if (!is_included && !is_named && (search_ == FolderSearch::Included || found == Found::IgnoredByGit)) return;
    const FileHint::Found how = is_included ? FileHint::Found::Included : how_found(path, found);
    if (how == FileHint::Found::BySearch && !is_named && !is_worth_reading(path)) return;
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
    if (excluded && !is_named) return;
    // An excluded link does not stand for its target, which may be wanted under its own name.
    const fs::path& identity = excluded || aliases.empty() ? whole : aliases.back();
    const std::string shown = platform::with_slashes(name.string());
    const bool is_passed_over = is_named && (excluded || how == FileHint::Found::BySearch);
    if (is_passed_over) (excluded ? excluded_ : without_spirv_).push_back(shown);
    list(path == "-" ? "-" : platform::name_key(identity),
         {path, shown, configuration, is_passed_over, how, is_named ? nullptr : folders_given_,
          name == "-" ? fs::path() : whole});
  }

  // A repository within another has rules of its own.
  void learn_ignored(const fs::path& folder, const fs::path& root) {
    if (std::error_code absent; search_ == FolderSearch::All && (folder == root || fs::exists(folder / ".git", absent)))
      for (const fs::path& path : ignored_by_git(folder)) ignored_.insert(platform::name_key(folder / path));
  }

  // Real folders and files first, so that one reached through a link too is reported under its own name, and only once.
  void walk(const fs::path& root) {
    const size_t first = inputs_.files.size();
    std::deque<std::pair<fs::path, Found>> folders{{root, Found::InFolder}};
    std::vector<std::pair<fs::path, Found>> linked_files;
    for (std::error_code error; !folders.empty(); error.clear()) {
      const auto [folder, folder_found] = std::move(folders.front());
      folders.pop_front();
      if (!walked_.insert(platform::real_path(folder).string()).second) continue;
      if (folder_found == Found::InFolder) learn_ignored(folder, root);
      std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
      std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) -> auto& { return entry.path().native(); });
      if (error)
        inputs_.troubles.push_back({platform::with_slashes(folder.string()), "cannot read: " + error.message()});
      for (const fs::directory_entry& entry : entries) {
        // What git ignores is not searched, but still gives the files that it would without --all.
        const bool is_ignored = !ignored_.empty() && ignored_.contains(platform::name_key(entry.path()));
        const Found found = is_ignored ? Found::IgnoredByGit : folder_found;
        const fs::path path = folder == "." ? entry.path().filename() : entry.path();
        if (entry.is_regular_file(error)) {
          const fs::path name = path == "-" ? "./-" : path;
          if (entry.is_symlink(error)) {
            linked_files.emplace_back(name, found);
          } else {
            add_file(name, name, found, Link::No);
          }
        }
        if (!entry.is_directory(error) || path.filename().native().starts_with('.')) continue;
        const auto configuration = configuration_in(absolute(path).parent_path());
        if (!configuration || !configuration->excludes(absolute(path)))
          folders.emplace(entry.is_symlink(error) ? folders.end() : folders.begin(), path, found);
      }
    }
    for (const auto& [name, found] : linked_files) add_file(name, name, found);
    walks_.emplace_back(first, inputs_.files.size() - first);
  }

  Inputs inputs_;
  const GrammarFiles& more_grammars_;
  FolderSearch search_;
  size_t candidates_ = 0;
  std::unordered_set<std::string> ignored_;
  fs::path working_folder_ = fs::current_path();
  std::unordered_map<std::string, std::shared_ptr<const Configuration>> by_folder_;
  std::unordered_map<std::string, std::shared_ptr<const Configuration>> by_file_;
  std::unordered_map<std::string, Folder> folders_;  // as they are spelt
  std::unordered_set<std::string> walked_;
  std::vector<std::pair<size_t, size_t>> walks_;    // the first of each one's files, and their count
  std::unordered_map<std::string, size_t> listed_;  // with its place among the files
  std::shared_ptr<std::vector<fs::path>> folders_given_ = std::make_shared<std::vector<fs::path>>();
  std::vector<std::string> excluded_;  // this and the next hold only files that were named
  std::vector<std::string> without_spirv_;
};

}  // namespace

Inputs gather_inputs(const std::vector<std::string>& paths, const std::string& stdin_name,
                     const GrammarFiles& more_grammars, FolderSearch search) {
  Gatherer gatherer(more_grammars, search);
  for (const std::string& path : paths) gatherer.add(platform::path_named(path), platform::path_named(stdin_name));
  if (paths.empty()) gatherer.add(".", "");
  return gatherer.finish();
}

}  // namespace spvflow
