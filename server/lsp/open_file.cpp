#include "server/lsp/open_file.h"

#include "server/host/files.h"

namespace spvflow {

OpenFile::OpenFile(std::string uri, protocol::ClientCapabilities client, Preferences preferences, Warn warn)
    : uri_(std::move(uri)),
      path_(protocol::path_of_uri(uri_).lexically_normal()),
      client_(client),
      preferences_(std::move(preferences)),
      warn_(std::move(warn)) {}

View OpenFile::view() {
  if (!state_) throw protocol::RpcError(protocol::ErrorCode::RequestFailed, why_no_text_);
  View made(uri_, state_->reader, state_->linter, client_, preferences_);
  made.excluded = excluded_;
  return made;
}

// Answers about a text that differs from the editor's would be wrong, and their edits harmful.
void OpenFile::lose_text(const std::string& why) {
  state_.reset();
  why_no_text_ = "spvflow cannot check this file: " + why + ". Reopen it to try again.";
}

void OpenFile::apply(Json& change) {
  auto& text = change.at("text").get_ref<std::string&>();
  if (change["range"].is_null()) {
    if (text.size() > max_document_size) return lose_text(too_large_message());
    state_.emplace(std::move(text), configuration_.settings(preferences_.target_environment));
  } else if (state_) {
    const Range range = view().read_range(change["range"]);
    if (state_->document.text().size() - (range.end - range.begin) + text.size() > max_document_size)
      return lose_text(too_large_message());
    state_->document.replace(range, text);
  }
}

void OpenFile::change(Json& changes, Json version) {
  ++changes_;
  version_ = std::move(version);
  try {
    for (Json& change : changes) apply(change);
  } catch (const std::bad_alloc&) {
    lose_text("out of memory");
  }
}

bool OpenFile::reconfigure() {
  Configuration read;
  try {
    if (const auto file = find_configuration(path_.parent_path()); !file.empty()) read = read_configuration(file);
    configuration_fault_.clear();
  } catch (const Failure& failure) {
    // The last good settings stay, since the file is probably being edited.
    if (std::exchange(configuration_fault_, failure.what()) != failure.what()) warn_(configuration_fault_);
    read = configuration_;
  }
  const bool changed = read != configuration_;
  configuration_ = std::move(read);
  excluded_ = configuration_.excludes(path_);
  if (state_) state_->linter.configure(configuration_.settings(preferences_.target_environment));
  return changed;
}

Json OpenFile::diagnostics() {
  Json params{{"uri", uri_}};
  if (version_.is_number()) params["version"] = version_;
  try {
    if (state_) params["diagnostics"] = view().diagnostics();
  } catch (const std::bad_alloc&) {
    lose_text("out of memory");
  }
  if (!state_)
    params["diagnostics"] = Json::array({{{"range", protocol::Range()},
                                          {"severity", 2},
                                          {"code", "not-checked"},
                                          {"source", "spvflow"},
                                          {"message", why_no_text_}}});
  return params;
}

Json OpenFile::answer(Feature feature, const Json& params) {
  View current = view();
  return feature(current, params);
}

}  // namespace spvflow
