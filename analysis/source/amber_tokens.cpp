#include "analysis/source/amber_tokens.h"

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

// `rest` starts with the opening quote. A string that is not closed ends with its line.
std::string take_amber_string(std::string_view& rest) {
  std::string word;
  size_t at = 1;
  for (; at < rest.size() && rest[at] != '"' && rest[at] != '\n'; ++at) {
    if (rest[at] == '\\' && at + 1 < rest.size()) ++at;
    word += rest[at];
  }
  rest.remove_prefix(at + (rest.substr(at).starts_with('"') ? 1 : 0));
  return word;
}

}  // namespace

std::string_view AmberCommand::value_of(std::string_view keyword, size_t first) const {
  for (size_t i = first; i < words.size(); ++i)
    if (words[i] == keyword) return word(i + 1);
  return {};
}

AmberCommand take_amber_command(std::string_view& rest) {
  AmberCommand command;
  while (true) {
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\f")));
    if (rest.empty() || rest[0] == '\n' || rest[0] == '#') break;
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      take_line(rest);
    } else if (rest[0] == '"') {
      command.words.push_back(take_amber_string(rest));
    } else {
      rest.remove_prefix(command.words.emplace_back(rest.substr(0, rest.find_first_of(" \t\r\f\n"))).size());
    }
  }
  command.comment = take_line(rest);
  return command;
}

}  // namespace spvflow
