#include "server/lsp/open_file.h"

#include "analysis/ir/magic.h"
#include "server/host/files.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

// A client shows a binary's disassembly under this scheme, with the binary's own path.
constexpr std::string_view binary_scheme = "spvflow-binary";

std::filesystem::path path_behind(const std::string& uri) {
  const auto [scheme, host, path] = protocol::parts_of_uri(uri);
  return platform::path_of_uri(scheme == binary_scheme ? "file" : scheme, host, path);
}

// The editor knows the language of a file with an odd name, or none.
FileHint hint_for(const std::string& uri, const std::string& language) {
  static const std::map<std::string, std::string> extensions = {
      {"amber", ".amber"}, {"markdown", ".md"}, {"c", ".c"}, {"cpp", ".cpp"}};
  if (protocol::parts_of_uri(uri).scheme == binary_scheme) return {.name = uri, .origin = Origin{.is_binary = true}};
  if (language == "spirv" || language == "spvasm" || language == "spv-asm") return {uri, FileHint::Found::Included};
  const auto known = extensions.find(language);
  return {known == extensions.end() ? uri : known->second};
}

// Empty if it has none. An editor changes the bytes of a binary as it makes text of them, so those on disk count.
std::string damage_of_binary(const std::filesystem::path& path, const Document& as_sent) try {
  if (std::error_code absent; !is_regular_file(path, absent)) return std::string(as_sent.why_unreadable());
  const std::string saved = read_file(path);
  return is_spirv_binary(saved) ? read_binary(saved, built_in_grammar).damage : std::string(as_sent.why_unreadable());
} catch (const Failure&) {
  return "";
}

}  // namespace

OpenFile::OpenFile(std::string uri, protocol::ClientCapabilities client, Preferences preferences, Warn warn)
    : uri_(std::move(uri)), client_(client), preferences_(std::move(preferences)), warn_(std::move(warn)) {
  for (const std::filesystem::path& path : names_through_links(path_behind(uri_)))
    names_.push_back({path, WatchedConfiguration(path.parent_path())});
}

View OpenFile::view() {
  if (!analysis_) throw protocol::RpcError(protocol::ErrorCode::RequestFailed, why_no_text_);
  View made(uri_, analysis_->reader, analysis_->linter, client_, preferences_);
  made.excluded = excluded_;
  made.hint = hint_;
  made.version = version_;
  made.sent_tokens = &sent_tokens_;
  return made;
}

// Answers about a text that differs from the editor's would be wrong, and their edits harmful.
void OpenFile::lose_text(const std::string& why) {
  analysis_.reset();
  binary_damage_.clear();
  why_no_text_ = "spvflow cannot check this file: " + why + ". Reopen it to try again.";
}

void OpenFile::lose_step() {
  lose_text("the editor sent a change that could not be read");
  warn_("a change to " + uri_ + " could not be read, so the file is not checked until you reopen it");
}

void OpenFile::load(std::string text) {
  std::vector<OutsideFinding> kept = analysis_ ? analysis_->linter.outside_findings() : std::vector<OutsideFinding>();
  grammars_ = configuration().grammars;
  hint_.own_grammar = grammars_.grammar();
  analysis_.emplace(std::move(text), hint_, settings());
  analysis_->linter.set_outside_findings(std::move(kept));
}

void OpenFile::apply(protocol::ContentChange& change) {
  std::string& text = change.text;
  if (!change.range) {
    if (text.size() > max_document_size) return lose_text(too_large_message());
    load(std::move(text));
  } else if (analysis_) {
    const std::optional<Edit> edit = view().edit_of_file(*change.range, std::move(text));
    if (!edit) return lose_step();
    if (analysis_->document.file().size() - (edit->range.end - edit->range.begin) + edit->text.size() >
        max_document_size)
      return lose_text(too_large_message());
    analysis_->document.replace(edit->range, edit->text);
  }
  // The document then holds the disassembly, and the editor does not.
  if (!analysis_ || analysis_->document.form() != Form::Disassembly) return;
  std::string damage = damage_of_binary(names_.front().path, analysis_->document);
  lose_text("it is a binary that is open as text");
  binary_damage_ = std::move(damage);
}

void OpenFile::change(protocol::DocumentChange changed) {
  ++changes_;
  version_ = changed.version;
  if (hint_.name.empty() || !changed.language.empty()) hint_ = hint_for(uri_, changed.language);
  if (changed.is_malformed) return lose_step();
  try {
    for (protocol::ContentChange& change : changed.changes) apply(change);
  } catch (const std::bad_alloc&) {
    lose_text("out of memory");
  }
}

void OpenFile::set_preferences(Preferences preferences) {
  preferences_ = std::move(preferences);
  if (!analysis_) return;
  analysis_->linter.configure(settings());
  if (!preferences_.spirv_val) analysis_->linter.set_outside_findings({});
}

bool OpenFile::refresh_configuration() {
  bool changed = false;
  for (auto& [path, watched] : names_) {
    const std::string known_fault = watched.fault();
    changed = watched.refresh() || changed;
    if (!watched.fault().empty() && watched.fault() != known_fault) warn_(watched.fault());
  }
  if (analysis_ && grammars_ != configuration().grammars) {
    load(analysis_->document.file().whole());
    changed = true;
  }
  if (!changed) return false;
  excluded_ =
      std::ranges::any_of(names_, [](const Name& name) { return name.configuration.current().excludes(name.path); });
  if (analysis_) analysis_->linter.configure(settings());
  return true;
}

protocol::PublishDiagnostics OpenFile::diagnostics() {
  try {
    if (analysis_) return {uri_, version_, view().diagnostics()};
  } catch (const std::bad_alloc&) {
    lose_text("out of memory");
  }
  using enum protocol::DiagnosticSeverity;
  protocol::PublishDiagnostics found{uri_, version_, {notice(Warning, "not-checked", why_no_text_)}};
  const Rule* damaged = find_rule("damaged-binary");
  if (const Severity severity = settings().severity_of({damaged});
      !binary_damage_.empty() && !excluded_ && severity >= Severity::Warning)
    found.diagnostics.push_back(
        notice(severity == Severity::Error ? Error : Warning, std::string(damaged->name), binary_damage_));
  return found;
}

Json OpenFile::answer(Feature feature, const Json& params) {
  View current = view();
  return feature(current, params);
}

}  // namespace spvflow
