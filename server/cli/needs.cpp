#include <fmt/format.h>

#include "analysis/base/characters.h"
#include "protocol/lsp_types.h"
#include "rules/engine/analysis.h"
#include "rules/engine/listed_needs.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/host/files.h"
#include "server/options/override_options.h"

namespace spvflow {
namespace {

enum class NeedsFormat : uint8_t { Text, Json };

struct NeedsOptions {
  std::vector<std::string> paths;
  std::string stdin_name;
  NeedsFormat format = NeedsFormat::Text;
  Overrides overrides;
};

bool is_beyond_vulkan(const ModuleNeeds& module) {
  return std::ranges::any_of(module.needs, [](const ListedNeed& one) { return one.need.any_of.empty(); });
}

class NeedsWriter {
 public:
  NeedsWriter(std::string_view name, const Document& document)
      : name_(name), document_(document), locator_(document.file(), Encoding::CodePoints) {}

  std::string text(std::span<const ModuleNeeds> modules) {
    std::string lines;
    for (const ModuleNeeds& module : modules) {
      const std::string place = modules.size() == 1 ? "" : fmt::format(":{}", line_of({module.begin, module.begin}));
      lines +=
          fmt::format("{}{} needs {}\n", printable(name_), place,
                      is_beyond_vulkan(module) ? fmt::format("more than Vulkan {} has", vulkan::registry_revision())
                                               : fmt::format("Vulkan 1.{} or later", module.version));
      bool is_heading_due = true;
      for (const auto& [need, range, is_met_everywhere] : module.needs) {
        if (is_met_everywhere && std::exchange(is_heading_due, false)) lines += "and, as every such device has:\n";
        lines += entry(need.any_of.empty() ? need.what + ", which no feature or extension allows"
                                           : fmt::format("{}, for {}{}{}", in_words(need.any_of), need.what,
                                                         need.proviso.empty() ? "" : " ", need.proviso),
                       range);
      }
      if (!module.gaps.empty()) lines += "and what cannot be worked out:\n";
      for (const auto& [range, what] : module.gaps) lines += entry(what, range);
    }
    return lines;
  }

  protocol::Json json(std::span<const ModuleNeeds> modules) {
    Json file{{"path", name_}, {"modules", Json::array()}};
    for (const ModuleNeeds& module : modules) {
      Json own{{"line", line_of({module.begin, module.begin})},
               {"vulkan", is_beyond_vulkan(module) ? Json() : Json(fmt::format("1.{}", module.version))},
               {"valid", !module.has_errors},
               {"needs", Json::array()},
               {"unknown", Json::array()}};
      for (const auto& [need, range, is_met_everywhere] : module.needs) {
        Json one = placed(need.what, range);
        one["on_every_device"] = is_met_everywhere;
        one["any_of"] = Json::array();
        for (const vulkan::Alternative& alternative : need.any_of) one["any_of"].push_back(json_of(alternative));
        if (!need.vuid.empty()) one["vuid"] = need.vuid;
        if (!need.proviso.empty()) one["proviso"] = need.proviso;
        own["needs"].push_back(std::move(one));
      }
      for (const auto& [range, what] : module.gaps) own["unknown"].push_back(placed(what, range));
      file["modules"].push_back(std::move(own));
    }
    return file;
  }

 private:
  using Json = protocol::Json;

  uint32_t line_of(Range range) const { return document_.file().line_at(document_.in_file(range).begin) + 1; }

  // The line of assembly where the range starts.
  std::string instruction_at(Range range) const {
    constexpr uint32_t longest = 160;
    const Range line = document_.text().line_around(range.begin);
    return std::string(trimmed(document_.text().slice({line.begin, std::min(line.end, line.begin + longest)}))) +
           (line.end > line.begin + longest ? "…" : "");
  }

  std::string entry(const std::string& words, Range range) const {
    return fmt::format("  {}\n  {:7} | {}\n", printable(words), line_of(range), printable(instruction_at(range)));
  }

  Json placed(const std::string& what, Range range) {
    const auto position = [&](uint32_t offset) {
      const Position at = locator_.position(offset);
      return Json{{"line", at.line + 1}, {"column", at.column + 1}};
    };
    const Range in_file = document_.in_file(range);
    return {{"for", what},
            {"instruction", instruction_at(range)},
            {"range", {{"start", position(in_file.begin)}, {"end", position(in_file.end)}}}};
  }

  static Json json_of(const vulkan::Alternative& alternative) {
    using Kind = vulkan::Alternative::Kind;
    if (alternative.kind == Kind::Version) return {{"vulkan", fmt::format("1.{}", alternative.amount)}};
    if (alternative.kind == Kind::Extension) return {{"extension", alternative.name}};
    if (alternative.kind == Kind::NoExtension) return {{"without_extension", alternative.name}};
    const vulkan::MemberInfo& member = info(alternative.member);
    Json one{{"structure", member.structure}};
    one[alternative.kind == Kind::Limit ? "limit" : member.is_feature ? "feature" : "property"] = member.name;
    if (member.version) one["core_in"] = fmt::format("1.{}", *member.version);
    if (!member.extension.empty()) one["provided_by"] = member.extension;
    if (alternative.kind == Kind::Flag) one["flag"] = alternative.name;
    if (alternative.kind == Kind::Limit) one[member.less_is_better ? "at_most" : "at_least"] = alternative.amount;
    if (member.count > 1) one["index"] = alternative.axis;
    return one;
  }

  std::string_view name_;
  const Document& document_;
  Locator locator_;
};

Status run_needs(const NeedsOptions& options) {
  const bool is_json = options.format == NeedsFormat::Json;
  const Inputs inputs = gather_inputs(options.paths, options.stdin_name, options.overrides.grammars);
  std::vector<std::string> files;
  Status status = Status::Clean;
  const std::vector<Trouble> troubles = for_each_input(inputs, [&](const Input& input) -> Delivery {
    Analysis analysis(read_file(input.path), input.hint(), input.settings(options.overrides));
    const std::vector<ModuleNeeds> modules = list_needs(analysis.linter);
    if (const std::string_view why = analysis.document.why_unreadable(); modules.empty() || !why.empty())
      throw Failure(why.empty() ? "it holds no module" : std::string(why));
    NeedsWriter writer(input.name, analysis.document);
    return [&, report = is_json ? protocol::serialized(writer.json(modules)) : writer.text(modules),
            has_errors = std::ranges::any_of(modules, &ModuleNeeds::has_errors)] {
      if (is_json) {
        files.push_back(report);
      } else {
        print(Stream::Output, report);
      }
      if (!has_errors) return;
      complain(input.name + ": it has errors, so its needs may not all be listed; see `spvflow check`");
      status = Status::Findings;
    };
  });
  if (is_json) print(Stream::Output, fmt::format("{{\"files\":[{}]}}\n", fmt::join(files, ",")));
  for (const std::string& folder : inputs.empty_folders) complain(folder + " has no assembly files");
  return troubles.empty() && inputs.empty_folders.empty() ? status : Status::Trouble;
}

}  // namespace

void add_needs(Commands& commands) {
  const auto options = std::make_shared<NeedsOptions>();
  CLI::App& command =
      commands.add("needs", "List the Vulkan version, extensions, features and limits that a shader needs",
                   [options] { return run_needs(*options); });
  add_paths(command, options->paths);
  add_stdin_name_option(command, options->stdin_name);
  add_choice(command, "--format", options->format, {{"text", NeedsFormat::Text}, {"json", NeedsFormat::Json}},
             "The form of the list");
  add_environment_option(command, options->overrides);
  add_grammar_option(command, options->overrides);
}

}  // namespace spvflow
