#include "server/host/grammar_files.h"

#include <fmt/format.h>

#include "analysis/grammar/built_in/built_in.h"
#include "analysis/grammar/json/grammar_json.h"
#include "analysis/grammar/loader.h"
#include "server/host/files.h"

namespace spvflow {
namespace {

[[noreturn]] void refuse_grammar(const std::filesystem::path& path, std::string_view why) {
  throw Failure(fmt::format("cannot use the grammar {}: {}", path.string(), why));
}

}  // namespace

void GrammarFiles::add(const std::filesystem::path& path) {
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
    refuse_grammar(path, "there is no such file");
  try {
    const std::string text = read_file(path);
    files_.push_back(read_grammar_file(path.filename().string(), text));
    hashes_.push_back(std::hash<std::string>{}(text));
    paths_.push_back(path);
  } catch (const std::runtime_error& fault) {
    refuse_grammar(path, fault.what());
  }
  load();
}

void GrammarFiles::add(const GrammarFiles& more) {
  if (more.files_.empty()) return;
  paths_.insert(paths_.end(), more.paths_.begin(), more.paths_.end());
  hashes_.insert(hashes_.end(), more.hashes_.begin(), more.hashes_.end());
  files_.insert(files_.end(), more.files_.begin(), more.files_.end());
  load();
}

void GrammarFiles::load() {
  LoadedGrammar loaded = load_grammar(built_in_grammar, files_);
  if (!loaded.grammar) refuse_grammar(paths_.at(loaded.faulty_file), loaded.problem);
  grammar_ = std::move(loaded.grammar);
}

}  // namespace spvflow
