#include <fmt/format.h>

#include <fstream>

#include "analysis/syntax/assembler.h"
#include "rules/engine/refusals.h"
#include "server/cli/commands.h"
#include "server/cli/override_options.h"
#include "server/cli/report.h"
#include "server/host/files.h"
#include "server/platform/paths.h"

namespace spvflow {
namespace {

struct AssemblerOptions {
  std::string path = "-";
  std::string output = "out.spv";
  Overrides overrides;
  bool preserve_numeric_ids = false;
};

void write_binary(const std::string& path, std::span<const uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  if (path == "-") return print(Stream::Output, bytes);
  std::ofstream file(platform::path_named(path), std::ios::binary);
  if (!(file << bytes).flush())
    throw Failure(fmt::format("cannot write {}: {}", path, std::generic_category().message(errno)));
}

Status run_as(const AssemblerOptions& options) try {
  const FileHint hint{.origin = Origin(), .own_grammar = options.overrides.grammars.grammar(), .is_final = true};
  std::string text = read_file(platform::path_named(options.path));
  const Assembled assembled = assemble(hint.grammar(), text,
                                       {version_of_environment(options.overrides.target_environment),
                                        options.preserve_numeric_ids ? Numbering::KeepingNumbers : Numbering::InOrder});
  if (assembled.refusals.empty()) {
    write_binary(options.output, assembled.words);
    return Status::Clean;
  }
  const Document document(std::move(text), hint);
  const Refusals refusals(document, assembled.refusals);
  const std::vector<std::vector<Fix>> no_fixes(refusals.diagnostics.size());
  print(Stream::Errors, text_report({options.path, document, refusals.diagnostics, no_fixes},
                                    shows_colour(Stream::Errors) ? Colour::On : Colour::Off));
  return Status::Findings;
} catch (const Failure& failure) {
  complain(fmt::format("{}: {}", options.path, failure.what()));
  // As spirv-as has it.
  return Status::Findings;
}

}  // namespace

void add_as(Commands& commands) {
  const auto options = std::make_shared<AssemblerOptions>();
  CLI::App& command = commands.add("as", "Assemble a binary, as spirv-as does", [options] { return run_as(*options); });
  command.add_option("FILE", options->path, "Assembly, or - for standard input (the default)")->type_name("");
  command.add_option("-o", options->output, "Where to write, or - for standard output (default: out.spv)")
      ->type_name("FILE");
  command.add_flag("--preserve-numeric-ids", options->preserve_numeric_ids,
                   "Give an id that is written as a number that number");
  add_environment_option(command, options->overrides);
  add_grammar_option(command, options->overrides);
}

}  // namespace spvflow
