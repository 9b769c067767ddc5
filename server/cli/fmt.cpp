#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/query/format.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/host/files.h"

namespace spvflow {

Status run_fmt(const FormatOptions& options) {
  const Inputs inputs = gather_inputs(options.paths, options.stdin_name);
  size_t changed = 0;
  const Status status = for_each_input(inputs, [&](const Input& input) -> Delivery {
    const Document document(read_file(input.path));
    if (!input.excluded && document.format() > Format::Listing) throw Failure("not UTF-8 text, so it is left as it is");
    Reader reader(document);
    const std::vector<Edit> edits = input.excluded ? std::vector<Edit>() : format_edits(reader, options.nested);
    std::string output;
    if (options.check) {
      if (!edits.empty()) output = fmt::format("{}: would be reformatted\n", printable(input.name));
    } else if (input.path == "-") {
      output = edited(document.text().whole(), edits);
    } else if (!edits.empty()) {
      replace_file(input.path, edited(document.text().whole(), edits));
    }
    return [&changed, text = std::move(output), differs = !edits.empty()] {
      print(STDOUT_FILENO, text);
      changed += differs ? 1 : 0;
    };
  });
  if (std::ranges::count(options.paths, "-") == 0)
    print(STDERR_FILENO, fmt::format("{} of {} {}.\n", changed, counted(inputs.files.size(), "file"),
                                     options.check ? "would be reformatted" : "reformatted"));
  return std::max(status, options.check && changed > 0 ? Status::Findings : Status::Clean);
}

}  // namespace spvflow
