// Holds the VUIDs that spvflow cites to Vulkan's own list, and docs/vuids.md to both. SPVFLOW_UPDATE=1 writes that
// anew.

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/grammar/built_in/built_in.h"
#include "rules/engine/vuids.h"
#include "rules/interface/built_in_rows.h"
#include "tests/support/cases.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

constexpr std::string_view standalone_scope = "StandaloneSpirv";
constexpr std::string_view runtime_scope = "RuntimeSpirv";

// Of `VUID-scope-subject-number`.
std::string vuid_scope(const std::string& vuid) { return split(vuid, '-').at(1); }
std::string vuid_number(const std::string& vuid) { return vuid.substr(vuid.rfind('-') + 1); }

struct ValidUsage {
  std::string version;
  std::set<std::string> all;
  std::set<std::string> of_modules;  // StandaloneSpirv's, RuntimeSpirv's, and those of built-ins
};

ValidUsage read_valid_usage() {
  const std::filesystem::path path = SPVFLOW_SOURCE "/.tools/vulkan/share/vulkan/registry/validusage.json";
  if (!std::filesystem::exists(path)) skip_for_want_of("Vulkan's validusage.json, which ./dev test installs");
  const nlohmann::json file = nlohmann::json::parse(read_file(path));
  ValidUsage usage{file.at("version info").at("api version").get<std::string>()};
  for (const auto& scope : file.at("validation").items())
    for (const nlohmann::json& entry : scope.value().at("core")) {
      const auto vuid = entry.at("vuid").get<std::string>();
      usage.all.insert(vuid);
      // Every other scope is a command or a type of the API.
      const bool is_of_api = scope.key().starts_with("vk") || scope.key().starts_with("Vk");
      if (scope.key() == standalone_scope || scope.key() == runtime_scope ||
          built_in_grammar.kind(kind_of<spv::BuiltIn>).enumerants.find(std::string_view(scope.key())) ||
          (!is_of_api && entry.at("page") == "chapters/interfaces.html"))
        usage.of_modules.insert(vuid);
    }
  return usage;
}

// What spvflow does about one VUID.
struct Coverage {
  std::string status;
  std::set<std::string> rules;
  std::string note;
};

using Coverages = std::map<std::string, Coverage>;

std::string status_of(Severity severity) {
  return severity == Severity::Error ? "checked" : std::string(name_of(severity));
}

// An error outranks a warning, which some VUIDs get where spirv-val overlooks a part of them.
void add_citation(Coverages& cited, const std::string& vuid, std::string_view rule, Severity severity) {
  Coverage& coverage = cited[vuid];
  if (coverage.status.empty() || severity == Severity::Error) coverage.status = status_of(severity);
  coverage.rules.emplace(rule);
}

// What the findings of the cases cite, and what else the cases say that their slips break.
void add_citations_of_cases(Coverages& cited, Coverages& implied) {
  for (const CaseFile& file : case_files())
    for (const Case& one : file.cases) {
      const std::string rule = one.code.substr(0, one.code.find('/'));
      const Severity severity = severity_named(one.message.substr(0, one.message.find(' '))).value_or(Severity::Off);
      const std::vector<std::string> vuids = vuids_in(one.message);
      for (const std::string& vuid : vuids) add_citation(cited, vuid, rule, severity);
      for (const std::string& vuid : one.also_breaks) {
        add_citation(implied, vuid, rule, severity);
        implied[vuid].note = vuids.empty() ? "Reported with no VUID" : "Reported as " + vuid_number(vuids.back());
      }
    }
}

void add_citations_of_built_ins(Coverages& cited) {
  for (const Entry& built_in : built_in_grammar.kind(kind_of<spv::BuiltIn>).enumerants.entries) {
    const BuiltInRow* row = built_in_row(built_in.number);
    if (!row) continue;
    const auto& [stage, no_input, no_output, type, storage, per_view] = row->vuids;
    const bool may_be_in_block = row->kind == BuiltInRow::Kind::PerPrimitive;
    for (const uint32_t number : {stage, no_input, no_output, type, storage, per_view, row->mesh.type, row->mesh.size,
                                  may_be_in_block ? row->mesh.size + 1 : 0, row->mesh.per_primitive})
      if (number != 0)
        add_citation(cited, row->vuid(number), "vulkan-built-in",
                     row->kind == BuiltInRow::Kind::Unchecked ? Severity::Warning : Severity::Error);
  }
}

// Those that no case shows have the severity of their rule. Where that is not known either, the rules are empty.
void add_citations_of_sources(Coverages& cited) {
  const std::filesystem::path root = SPVFLOW_SOURCE;
  for (const char* top : {"analysis", "rules"})
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / top))
      for (const std::string& vuid : vuids_in(entry.is_regular_file() ? read_file(entry.path()) : "")) {
        if (!cited.try_emplace(vuid, Coverage{"checked"}).second) continue;
        for (const Rule* rule : rules_citing(vuid)) add_citation(cited, vuid, rule->name, rule->severity);
        if (entry.path().parent_path() == root / "analysis/vulkan") cited[vuid].rules.emplace("unsupported-by-device");
        if (entry.path().parent_path() == root / "rules/pipeline") cited[vuid].rules.emplace("stage-mismatch");
        if (entry.path().filename() == "runtime_operands.cpp") cited[vuid] = {"warning", {"vulkan-spec-only"}};
      }
}

struct Citations {
  Citations() {
    add_citations_of_cases(cited, implied);
    add_citations_of_built_ins(cited);
    add_citations_of_sources(cited);
  }

  Coverages cited;
  Coverages implied;
};

// By the number that ends each VUID.
Coverages read_uncited(const Coverages& cited) {
  constexpr std::string_view alias = "as ";
  Coverages uncited;
  for (const std::string& line : split(read_file(SPVFLOW_SOURCE "/tests/vuids.txt"), '\n')) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string> fields = split(line, '|');
    Coverage coverage{std::string(trimmed(fields.at(0))), {}, std::string(trimmed(fields.at(2)))};
    if (coverage.status.starts_with(alias)) {
      const std::string number = coverage.status.substr(alias.size());
      const auto same = std::ranges::find_if(cited, [&](const auto& one) { return vuid_number(one.first) == number; });
      REQUIRE_MESSAGE(same != cited.end(), line);
      coverage = {same->second.status, same->second.rules, fmt::format("Reported as {}. {}", number, coverage.note)};
    }
    for (const std::string& number : split(trimmed(fields.at(1)), ' ')) uncited[number] = coverage;
  }
  return uncited;
}

Coverages coverage_of_all(const ValidUsage& usage) {
  const Citations citations;
  Coverages all = citations.cited;
  for (const auto& [vuid, coverage] : citations.implied) CHECK_MESSAGE(all.emplace(vuid, coverage).second, vuid);
  Coverages uncited = read_uncited(citations.cited);
  for (const std::string& vuid : usage.of_modules) {
    if (all.contains(vuid)) continue;
    const auto reason = uncited.extract(vuid_number(vuid));
    CHECK_MESSAGE(!reason.empty(), vuid, " needs a check, or a line in tests/vuids.txt");
    if (reason) all[vuid] = reason.mapped();
  }
  for (const auto& [number, coverage] : uncited) FAIL_CHECK(number, " needs no line in tests/vuids.txt");
  for (const auto& [vuid, coverage] : all)
    if (coverage.status == "checked" && vuid_scope(vuid) != runtime_scope)
      CHECK_MESSAGE(!coverage.rules.empty(), vuid, " needs a case, which shows its rule");
  return all;
}

// The VUIDs of one table, of which those that fare alike share a row.
class VuidTable {
 public:
  void add(const std::string& vuid, const Coverage& coverage) {
    const bool is_built_in = !vuid_scope(vuid).ends_with("Spirv");
    const std::string subject = is_built_in ? vuid_scope(vuid) : split(vuid, '-').at(2);
    const std::string rules = coverage.rules.empty() ? "" : fmt::format("`{}`", fmt::join(coverage.rules, "`, `"));
    rows_[{coverage.status, rules, coverage.note}][subject].insert(vuid_number(vuid));
    ++counts_[coverage.status];
  }

  std::string summary(std::string_view title) const {
    std::string row = fmt::format("| {} |", title);
    for (const char* status : statuses) row += fmt::format(" {} |", counts_.contains(status) ? counts_.at(status) : 0);
    return row + '\n';
  }

  std::string text(std::string_view title) const {
    std::string table = fmt::format("\n## {}\n\n| Status | Rule | VUIDs | Note |\n|---|---|---|---|\n", title);
    for (const char* wanted : statuses)
      for (const auto& [key, subjects] : rows_) {
        const auto& [status, rules, note] = key;
        if (status != wanted) continue;
        std::vector<std::string> names;
        for (const auto& [subject, numbers] : subjects)
          names.push_back(fmt::format("{}-{}", subject, fmt::join(numbers, ", ")));
        table += fmt::format("| {} | {} | {} | {} |\n", status, rules, fmt::join(names, "; "), note);
      }
    return table;
  }

 private:
  static constexpr std::array statuses = {"checked", "warning", "hint", "not decidable", "not checked"};

  // By status, rules and note, and then by subject.
  std::map<std::array<std::string, 3>, std::map<std::string, std::set<std::string>>> rows_;
  std::map<std::string, size_t> counts_;
};

constexpr std::string_view vuid_page_head = R"(# VUIDs

<!-- Generated by `SPVFLOW_UPDATE=1 ./dev quick vuids`, from the sources, tests/cases and tests/vuids.txt. -->

A VUID names one requirement of Vulkan. Under a Vulkan environment a message ends with its VUID, and `explain`, `allow`
and `[rules]` take one in place of a rule's name. This page has every StandaloneSpirv, RuntimeSpirv and built-in VUID of
Vulkan {}, the newer ones that spirv-val cites, and those of the API that spvflow cites. `Flat-04744` under StandaloneSpirv
stands for `VUID-StandaloneSpirv-Flat-04744`.

- **checked**: an error, wherever spirv-val gives one, or `--device` or `--pipeline` shows the fault.
- **warning**: spirv-val lets it through, and spvflow warns where it is certain. Those on mesh shaders see only the function
  that holds `OpSetMeshOutputsEXT`, and 04674 sees only one entry point.
- **hint**: the same, but compilers emit it. `--hints` shows it.
- **not decidable**: neither a module nor a device's profile shows whether it holds.

| | checked | warning | hint | not decidable | not checked |
|---|---|---|---|---|---|
)";

std::string vuid_page(const ValidUsage& usage) {
  std::array<std::pair<std::string_view, VuidTable>, 4> tables{
      {{standalone_scope, {}}, {"Built-ins", {}}, {runtime_scope, {}}, {"Pipelines and modules", {}}}};
  for (const auto& [vuid, coverage] : coverage_of_all(usage)) {
    const auto own = std::ranges::find_if(tables, [scope = vuid_scope(vuid)](auto& one) { return one.first == scope; });
    (own == tables.end() ? tables.at(vuid.starts_with("VUID-Vk") ? 3 : 1) : *own).second.add(vuid, coverage);
  }
  std::string page = fmt::format(vuid_page_head, usage.version);
  for (const auto& [title, table] : tables) page += table.summary(title);
  for (const auto& [title, table] : tables) page += table.text(title);
  return page;
}

}  // namespace

TEST_CASE("each cited VUID is in Vulkan's list, or else spirv-val cites it for the same case") {
  require_current_tools();
  const ValidUsage usage = read_valid_usage();
  const Citations citations;
  REQUIRE(citations.cited.size() > 400);
  std::set<std::string> unlisted;
  for (const auto& [vuid, coverage] : citations.cited)
    if (!usage.all.contains(vuid)) unlisted.insert(vuid);
  for (const CaseFile& file : case_files())
    for (const Case& one : file.cases) {
      for (const std::string& vuid : one.also_breaks) CHECK_MESSAGE(usage.all.contains(vuid), vuid);
      for (const std::string& vuid : vuids_in(one.message))
        if (unlisted.contains(vuid) && complaint_of_tools(one.wrong) == Containing{vuid}) unlisted.erase(vuid);
    }
  CHECK(fmt::format("{}", fmt::join(unlisted, " ")) == "");
}

TEST_CASE("docs/vuids.md accounts for every VUID of modules, and is up to date") {
  const std::filesystem::path path = SPVFLOW_SOURCE "/docs/vuids.md";
  const std::string page = vuid_page(read_valid_usage());
  if (knob("SPVFLOW_UPDATE", 0) != 0) std::ofstream(path) << page;
  CHECK_MESSAGE((read_file(path) == page), "run SPVFLOW_UPDATE=1 ./dev quick vuids");
}

}  // namespace spvflow::testing
