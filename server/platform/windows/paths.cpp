#include "server/platform/paths.h"

#include <optional>

#include "handle.h"

namespace spvflow::platform {
namespace {

std::wstring folded(std::wstring name) {
  ::CharUpperBuffW(name.data(), static_cast<DWORD>(name.size()));
  return name;
}

// How much of the pattern's start stands for this character. Zero if that does not fit it.
size_t length_matching(std::wstring_view pattern, wchar_t character) {
  const bool is_negated = pattern.starts_with(L"[!") || pattern.starts_with(L"[^");
  const size_t first = is_negated ? 2 : 1;
  const size_t close = pattern.starts_with(L'[') ? pattern.find(L']', first + 1) : std::wstring_view::npos;
  if (close == std::wstring_view::npos) return pattern.starts_with(L'?') || pattern.starts_with(character) ? 1 : 0;
  bool is_listed = false;
  for (size_t i = first; i < close; ++i) {
    const wchar_t least = pattern[i];
    if (i + 2 < close && pattern[i + 1] == L'-') i += 2;
    is_listed = is_listed || (least <= character && character <= pattern[i]);
  }
  return is_listed != is_negated ? close + 1 : 0;
}

}  // namespace

std::filesystem::path path_of_uri(std::string_view scheme, std::string_view host, std::string_view path) {
  if (scheme != "file" || !path.starts_with('/')) return {};
  if (path.size() >= 3 && path[2] == ':') return widened(path.substr(1));
  return host.empty() || host == "localhost" ? widened(path) : L"//" + widened(host) + widened(path);
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  const Handle file = open_shared(path, 0);
  if (!file) return {};
  std::wstring name(::GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0) + 1, L'\0');
  name.resize(::GetFinalPathNameByHandleW(file.get(), name.data(), static_cast<DWORD>(name.size()), 0));
  // Some drives, such as those in memory, cannot say.
  if (name.empty()) return std::filesystem::absolute(path);
  constexpr std::wstring_view of_share = LR"(\\?\UNC\)";
  constexpr std::wstring_view of_drive = LR"(\\?\)";
  return name.starts_with(of_share) ? LR"(\\)" + name.substr(of_share.size()) : name.substr(of_drive.size());
}

std::string name_key(const std::filesystem::path& path) {
  return std::filesystem::path(folded(path.native())).generic_string();
}

// PathMatchSpec has no sets, and gives dots a meaning.
bool name_matches(const std::filesystem::path& pattern, const std::filesystem::path& name) {
  const std::wstring wanted = folded(pattern.native());
  const std::wstring text = folded(name.native());
  std::wstring_view rest = wanted;
  std::optional<std::pair<std::wstring_view, size_t>> after_star;  // where to go on if the last star takes one more
  for (size_t at = 0; at < text.size();) {
    if (rest.starts_with(L'*')) {
      rest.remove_prefix(1);
      after_star = {rest, at};
    } else if (const size_t length = length_matching(rest, text[at])) {
      rest.remove_prefix(length);
      ++at;
    } else if (after_star) {
      rest = after_star->first;
      at = ++after_star->second;
    } else {
      return false;
    }
  }
  return rest.find_first_not_of(L'*') == std::wstring_view::npos;
}

}  // namespace spvflow::platform
