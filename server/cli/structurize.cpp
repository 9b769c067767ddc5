#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "rules/engine/structurizing.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/cli/diff.h"
#include "server/cli/output_file.h"
#include "server/cli/replace.h"
#include "server/host/editable_file.h"
#include "server/host/files.h"
#include "server/options/override_options.h"

namespace spvflow {
namespace {

struct StructurizeOptions {
  std::vector<std::string> paths;
  std::string stdin_name;
  std::string output;  // empty for working in place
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
  const std::string text = read_file(input.path);
  const EditableFile editable(text, hint);
  const Document& document = editable.document();
  if (!input.excluded && !document.why_unreadable().empty()) throw Failure(std::string(document.why_unreadable()));
  if (!input.excluded && is_spirv_binary(text) && options.output.empty())
    throw Failure("a binary is not changed in place; -o names a file for the result");
  if (!input.excluded && document.form() == Form::Disassembly) throw Failure(std::string(document.why_read_only()));
  Structurized made = input.excluded ? Structurized() : structurize(document, input.settings(options.overrides));
  StructurizedFile file{.done = made.fixed.count};
  for (const Structurized::Remark& remark : made.remarks) {
    file.remarks += printable(fmt::format("{}:{}: {}: {}", input.name, document.file().line_at(remark.offset) + 1,
                                          remark.is_refusal ? "error" : "note", remark.text)) +
                    "\n";
    file.left += remark.is_refusal ? 1 : 0;
  }
  if (options.diff) {
    file.output = fit_for_output(unified_diff(input.name, document.file(), made.fixed.edits));
  } else if (options.output.empty() ? input.path == "-" : options.output == "-") {
    file.output = editable.contents_after(std::move(made.fixed));
  } else if (!options.output.empty()) {
    write_or_replace(options.output, editable.contents_after(std::move(made.fixed)));
  } else if (!made.fixed.edits.empty()) {
    replace_if_unchanged(input, text, made.fixed.text);
  }
  return file;
}

Status run_structurize(const StructurizeOptions& options) {
  const Inputs inputs = gather_inputs(options.paths, options.stdin_name, options.overrides.grammars);
  if (!options.output.empty()) require_one_input(inputs);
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
  add_paths(command, options->paths);
  add_stdin_name_option(command, options->stdin_name);
  CLI::Option* diff = command.add_flag("--diff", options->diff, "Print the changes as a patch, and change nothing");
  add_output_option(command, options->output)->excludes(diff);
  add_override_options(command, options->overrides);
}

}  // namespace spvflow
