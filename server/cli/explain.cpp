#include "rules/core/finding.h"
#include "rules/engine/reference.h"
#include "rules/engine/registry.h"
#include "rules/engine/rule_search.h"
#include "rules/engine/vuids.h"
#include "server/cli/commands.h"

namespace spvflow {
namespace {

struct ExplainOptions {
  std::string rule;
  bool markdown = false;
};

Status run_explain(const ExplainOptions& options) {
  if (is_vuid(options.rule)) {
    const std::vector<const Rule*> rules = rules_citing(options.rule);
    print(Stream::Output, fmt::format("{}\n{}\n\n", options.rule, vuid_url(options.rule)));
    if (rules.empty())
      print(Stream::Output, "A finding that cites it names its rule, which `spvflow explain` describes.\n");
    for (const Rule* rule : rules) print(Stream::Output, explain(*rule));
  } else if (!options.rule.empty()) {
    const std::vector<const Rule*> rules = search_rules(options.rule);
    print(Stream::Output, rules.size() == 1 ? explain(*rules[0]) : rule_list(rules));
  } else {
    print(Stream::Output, options.markdown ? rule_reference() : rule_list(all_rules()));
  }
  return Status::Clean;
}

}  // namespace

void add_explain(Commands& commands) {
  const auto options = std::make_shared<ExplainOptions>();
  CLI::App& command =
      commands.add("explain", "Describe one rule, or list them all", [options] { return run_explain(*options); });
  CLI::Option* name =
      command.add_option("RULE", options->rule, "A rule's name or a part of it, an opcode, or a VUID")->type_name("");
  name->check([](const std::string& given) {
    return !search_rules(given).empty() || is_vuid(given) ? "" : unknown_rule_message(given);
  });
  command.add_flag("--markdown", options->markdown, "Print the whole reference as Markdown")->excludes(name);
}

}  // namespace spvflow
