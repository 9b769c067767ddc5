#include <fmt/format.h>

#include "analysis/syntax/assembler.h"
#include "rules/engine/refusals.h"
#include "server/cli/commands.h"
#include "server/cli/output_file.h"
#include "server/host/files.h"
#include "server/host/words.h"
#include "server/options/override_options.h"
#include "server/options/tool_options.h"
#include "server/platform/paths.h"
#include "server/report/report.h"

namespace spvflow {
namespace {

struct AssemblerOptions {
  std::string path = "-";
  std::string output = "out.spv";
  Overrides overrides;
  bool preserve_numeric_ids = false;
};

Status run_as(const AssemblerOptions& options) try {
  const FileHint hint{.origin = Origin(), .own_grammar = options.overrides.grammars.grammar(), .is_final = true};
  std::string text = read_file(platform::path_named(options.path));
  const Assembled assembled = assemble(hint.grammar(), text,
                                       {version_of_environment(options.overrides.target_environment),
                                        options.preserve_numeric_ids ? Numbering::KeepingNumbers : Numbering::InOrder});
  if (assembled.refusals.empty()) {
    write_output(options.output, bytes_of_words(assembled.words));
    return Status::Clean;
  }
  const Document document(std::move(text), hint);
  const Refusals refusals(document, assembled.refusals);
  const std::vector<std::vector<Fix>> no_fixes(refusals.diagnostics.size());
  print(Stream::Errors, text_report({options.path, document, refusals.diagnostics, no_fixes},
                                    {shows_colour(Stream::Errors) ? Colour::On : Colour::Off}));
  return Status::Findings;
} catch (const Failure& failure) {
  complain(fmt::format("{}: {}", options.path, failure.what()));
  // As spirv-as has it.
  return Status::Findings;
}

}  // namespace

void add_as(Commands& commands) {
  const auto options = std::make_shared<AssemblerOptions>();
  CLI::App& command =
      commands.add_stand_in("as", "Assemble a binary, as spirv-as does", [options] { return run_as(*options); });
  command.add_option("FILE", options->path, "Assembly, or - for standard input (the default)")->type_name("");
  command.add_option("-o", options->output, "Where to write, or - for standard output (default: out.spv)")
      ->type_name("FILE")
      ->take_last();
  add_numbering_option(command, options->preserve_numeric_ids);
  add_environment_option(command, options->overrides);
  add_grammar_option(command, options->overrides);
}

}  // namespace spvflow
