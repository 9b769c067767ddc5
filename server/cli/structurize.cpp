#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "rules/engine/structurizing.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/cli/override_options.h"
#include "server/cli/replace.h"
#include "server/cli/report.h"
#include "server/host/files.h"

namespace spvflow {
namespace {

struct StructurizeOptions {
  std::vector<std::string> paths;
  std::string stdin_name;
  Overrides overrides;
  bool diff = false;
};

struct StructurizedFile {
  std::string output;
  std::string remarks;
  size_t done = 0;
  size_t left = 0;
};

StructurizedFile structurize_input(const Input& input, const StructurizeOptions& options) {
  FileHint hint = input.hint();
  hint.expects_shaders = true;
  const Document document(read_file(input.path), hint);
  if (!input.excluded && !document.why_unreadable().empty()) throw Failure(std::string(document.why_unreadable()));
  if (!input.excluded && document.form() == Form::Disassembly)
    throw Failure("a binary is read-only; `spvflow dis` gives assembly to work on");
  const std::string text = document.file().whole();
  const Structurized made = input.excluded ? Structurized{{text}, {}}
                                           : structurize(document, input.configuration->settings(options.overrides));
  StructurizedFile file{.done = made.fixed.count};
  for (const Structurized::Remark& remark : made.remarks) {
    file.remarks += printable(fmt::format("{}:{}: {}: {}", input.name, document.file().line_at(remark.offset) + 1,
                                          remark.is_refusal ? "error" : "note", remark.text)) +
                    "\n";
    file.left += remark.is_refusal ? 1 : 0;
  }
  if (options.diff) {
    file.output = fit_for_output(unified_diff(input.name, document.file(), made.fixed.edits));
  } else if (input.path == "-") {
    file.output = made.fixed.text;
  } else if (!made.fixed.edits.empty()) {
    replace_if_unchanged(input, text, made.fixed.text);
  }
  return file;
}

Status run_structurize(const StructurizeOptions& options) {
  const Inputs inputs = gather_inputs(options.paths, options.stdin_name, options.overrides.grammars);
  StructurizedFile total;
  const std::vector<Trouble> troubles = for_each_input(inputs, [&](const Input& input) -> Delivery {
    return [&total, file = structurize_input(input, options)] {
      print(Stream::Output, file.output);
      print(Stream::Errors, file.remarks);
      total.done += file.done;
      total.left += file.left;
    };
  });
  print(Stream::Errors,
        fmt::format("Read {}: {} {}{}.\n", counted(inputs.files.size(), "file"), counted(total.done, "function"),
                    options.diff ? "would be structurized" : "structurized",
                    total.left == 0 ? "" : fmt::format(", {} left", total.left)));
  if (!troubles.empty()) return Status::Trouble;
  return total.left > 0 ? Status::Findings : Status::Clean;
}

}  // namespace

void add_structurize(Commands& commands) {
  const auto options = std::make_shared<StructurizeOptions>();
  CLI::App& command = commands.add("structurize", "Give every function structured control flow, and keep what it does",
                                   [options] { return run_structurize(*options); });
  add_inputs(command, options->paths, options->stdin_name);
  command.add_flag("--diff", options->diff, "Print the changes as a patch, and change nothing");
  add_override_options(command, options->overrides);
}

}  // namespace spvflow
