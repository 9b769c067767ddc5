#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/query/format.h"
#include "rules/engine/analysis.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/cli/replace.h"
#include "server/host/files.h"
#include "server/options/override_options.h"

namespace spvflow {
namespace {

struct FormatOptions {
  std::vector<std::string> paths;
  std::string stdin_name;
  bool check = false;
  bool nested = false;
};

Status run_fmt(const FormatOptions& options) {
  const Inputs inputs = gather_inputs(options.paths, options.stdin_name);
  size_t changed = 0;
  const std::vector<Trouble> troubles = for_each_input(inputs, [&](const Input& input) -> Delivery {
    const std::string text = read_file(input.path);
    Analysis analysis(text, input.hint());
    const Document& document = analysis.document;
    if (!input.excluded && (!document.why_unreadable().empty() || document.form() == Form::Disassembly))
      throw Failure("not UTF-8 text, so it is left as it is");
    const std::vector<Edit> edits = input.excluded
                                        ? std::vector<Edit>()
                                        : format_edits(analysis.reader, options.nested ? Indent::Nested : Indent::Flat);
    std::string output;
    if (options.check) {
      if (!edits.empty()) output = fmt::format("{}: would be reformatted\n", printable(input.name));
    } else if (input.path == "-") {
      output = edited(text, edits);
    } else if (!edits.empty()) {
      replace_if_unchanged(input, text, edited(text, edits));
    }
    return [&changed, shown = std::move(output), differs = !edits.empty()] {
      print(Stream::Output, shown);
      changed += differs ? 1 : 0;
    };
  });
  if (std::ranges::count(options.paths, "-") == 0)
    print(Stream::Errors, fmt::format("{} of {} {}.\n", changed, counted(inputs.files.size(), "file"),
                                      options.check ? "would be reformatted" : "reformatted"));
  if (!troubles.empty()) return Status::Trouble;
  return options.check && changed > 0 ? Status::Findings : Status::Clean;
}

}  // namespace

void add_fmt(Commands& commands) {
  const auto options = std::make_shared<FormatOptions>();
  CLI::App& format = commands.add("fmt", "Align assembly as spirv-dis does", [options] { return run_fmt(*options); });
  add_paths(format, options->paths);
  add_stdin_name_option(format, options->stdin_name);
  format.add_flag("--check", options->check, "List the files that would change, and change nothing");
  format.add_flag("--nested-indent", options->nested, "Indent opcodes by their nesting");
}

}  // namespace spvflow
