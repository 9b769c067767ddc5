#include "server/library/context.h"

#include "server/platform/paths.h"

namespace spvflow {

LibraryContext::LibraryContext(std::span<const char* const> words) {
  if (std::ranges::count(words, nullptr) > 0) throw Failure("an option is NULL");
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_windows_style_options(false);
  add_check_options(parser, check);
  add_numbering_option(parser, preserve_numeric_ids);
  add_disassembly_options(parser, disassembly);
  // CLI11 takes them last first.
  parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));

  settings = check.narrowed(Configuration().settings(check.overrides));
  name = check.stdin_name.empty() ? "-" : check.stdin_name;
  // Under the name of a binary, bytes that hold no module are an error. Assembly is still told by its content.
  hint = {.name = check.stdin_name.empty() ? "module.spv" : name,
          .own_grammar = check.overrides.grammars.grammar(),
          .is_final = true};
  if (check.baseline.empty()) return;
  baseline.emplace(platform::path_named(check.baseline)).read();
  if (name != "-") place = absolute(platform::path_named(name)).lexically_normal();
}

}  // namespace spvflow
