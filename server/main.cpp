#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "server/cli/commands.h"
#include "server/host/configuration.h"
#include "server/lsp/serve.h"

namespace spvflow {
namespace {

// An option whose value is one of a few words.
template <class Value>
void add_choice(CLI::App& command, const std::string& name, Value& value,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto set = [&value, choices](const std::string& word) {
    value = std::ranges::find(choices, word, &std::pair<std::string, Value>::first)->second;
  };
  command.add_option_function<std::string>(name, set, fmt::format("{} (default: {})", help, words[0]))
      ->check(CLI::IsMember(words).description(""))
      ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

void add_inputs(CLI::App& command, std::vector<std::string>& paths, std::string& stdin_name) {
  command.add_option("PATH", paths, "Files, folders, or - for standard input (default: .)")->type_name("");
  command
      .add_option("--stdin-filename", stdin_name,
                  "The name to report standard input under, and to find its configuration by")
      ->type_name("NAME");
}

bool names_tools(const std::filesystem::path& path) {
  std::error_code absent;
  return path.filename() == "spirv-val" ? !is_directory(path, absent)
                                        : path != "." && is_regular_file(path / "spirv-val", absent);
}

void add_check(CLI::App& app, CheckOptions& options, Status& status) {
  CLI::App& check = *app.add_subcommand("check", "Lint SPIR-V assembly or glslang listings");
  add_inputs(check, options.paths, options.stdin_name);
  add_choice(check, "--format", options.format,
             {{"text", ReportFormat::Text},
              {"concise", ReportFormat::Concise},
              {"json", ReportFormat::Json},
              {"sarif", ReportFormat::Sarif},
              {"github", ReportFormat::Github}},
             "The form of the report");
  add_choice(check, "--fail-on", options.fail_on, {{"error", Severity::Error}, {"warning", Severity::Warning}},
             "The least severity that gives exit status 1");
  check.add_flag("--hints", options.hints, "Show hints too");
  check.add_option("--target-env", options.target_environment, "As for spirv-as, such as vulkan1.3 or spv1.6")
      ->type_name("ENV")
      ->check([](const std::string& name) {
        return version_of_environment(name) ? "" : unknown_environment_message(name);
      });
  check.add_flag("--fix", options.fix, "Apply safe fixes, and report what remains");
  check.add_flag("--unsafe-fixes", options.unsafe_fixes,
                 "With --fix or --diff, also apply fixes that guess what was meant");
  check.add_flag("--diff", options.diff, "Print the fixes as a patch, and change nothing");
  const CLI::Option* tools = check.add_flag("--spirv-val")
                                 ->description("Also run spirv-as and spirv-val; --spirv-val=PATH says where they are");
  check.callback([&options, &status, tools] {
    // CLI11 gives a flag without a value as "true".
    if (tools->count() > 0) options.tools = tools->results().back() == "true" ? "" : tools->results().back();
    for (const std::string& path : options.paths)
      if (options.tools == "" && names_tools(path))
        throw CLI::ValidationError(
            fmt::format("{0} would be linted; write --spirv-val={0} to run the tools there", path));
    status = run_check(options);
  });
}

void add_cfg(CLI::App& app, GraphOptions& options, Status& status) {
  CLI::App& cfg = *app.add_subcommand("cfg", "Print control flow");
  cfg.add_option("FILE", options.path, "A file, or - for standard input")->required()->type_name("");
  cfg.add_option("--function", options.function, "Only this function")->type_name("ID");
  add_choice(cfg, "--format", options.format,
             {{"tree", GraphFormat::Tree}, {"dot", GraphFormat::Dot}, {"json", GraphFormat::Json}},
             "The form of the output");
  cfg.callback([&] { status = run_cfg(options); });
}

void add_fmt(CLI::App& app, FormatOptions& options, Status& status) {
  CLI::App& format = *app.add_subcommand("fmt", "Align assembly as spirv-dis does");
  add_inputs(format, options.paths, options.stdin_name);
  format.add_flag("--check", options.check, "List the files that would change, and change nothing");
  format.add_flag("--nested-indent", options.nested, "Indent opcodes by their nesting");
  format.callback([&] { status = run_fmt(options); });
}

void add_explain(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("explain", "Describe one rule, or list them all");
  CLI::Option* name = command.add_option("RULE", "A rule's name")->type_name("");
  name->check([](const std::string& given) { return find_rule(given) ? "" : unknown_rule_message(given); });
  const CLI::Option* markdown =
      command.add_flag("--markdown")->description("Print the whole reference as Markdown")->excludes(name);
  command.callback([name, markdown] {
    if (name->count() > 0) return print(STDOUT_FILENO, explain(*find_rule(name->as<std::string>())));
    print(STDOUT_FILENO, markdown->count() > 0 ? rule_reference() : rule_list());
  });
}

void add_lsp(CLI::App& app, std::optional<uint16_t>& port, Status& status) {
  CLI::App& lsp = *app.add_subcommand("lsp", "Run the language server");
  CLI::Option* stdio = lsp.add_flag("--stdio")->description("Use standard input and output (the default)");
  lsp.add_option("--listen", port, "Serve one client on this port of 127.0.0.1; 0 picks a free one")
      ->type_name("PORT")
      ->excludes(stdio);
  lsp.add_option("--clientProcessId", "Passed by some editors; the id in `initialize` is the one watched")->group("");
  lsp.callback([&] { status = serve(port) ? Status::Clean : Status::Findings; });
}

Status run(int argc, char** argv) {
  CLI::App app("A linter and language server for SPIR-V assembly.", "spvflow");
  app.set_version_flag("--version", fmt::format("spvflow {}\nSPIR-V grammar {}", SPVFLOW_VERSION, grammar::revision()));
  app.footer("Exit status: 0 nothing at the failing level, 1 findings, 2 the job could not be done.");
  app.require_subcommand(0, 1);
  Status status = Status::Clean;
  CheckOptions check;
  GraphOptions cfg;
  FormatOptions format;
  std::optional<uint16_t> port;
  add_check(app, check, status);
  add_cfg(app, cfg, status);
  add_fmt(app, format, status);
  add_explain(app);
  add_lsp(app, port, status);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& asked) {
    app.exit(asked);
    return Status::Clean;
  } catch (const CLI::ParseError& error) {
    complain(fmt::format("{}; see `spvflow --help`", error.what()));
    return Status::Trouble;
  }
  if (!app.get_subcommands().empty()) return status;
  print(STDERR_FILENO, app.help());
  return Status::Trouble;
}

}  // namespace
}  // namespace spvflow

int main(int argc, char** argv) {
  // A closed pipe or a file size limit then shows as a failed write, which can be cleaned up after.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(spvflow::run(argc, argv));
  } catch (const std::bad_alloc&) {
    spvflow::complain("out of memory");
  } catch (const std::exception& failure) {
    spvflow::complain(failure.what());
  }
  return static_cast<int>(spvflow::Status::Trouble);
}
