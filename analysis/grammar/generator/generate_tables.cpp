// Turns SPIRV-Headers' JSON grammars into the constant tables that grammar.cpp includes.
// Usage: generate_tables OUTPUT_FOLDER CORE_GRAMMAR EXTENDED_GRAMMAR...

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "classify.h"
#include "errata.h"

namespace {

using nlohmann::json;
using Names = std::set<std::string>;

json list(const json& item, const char* key) { return item.value(key, json::array()); }

std::string joined(const json& names) {
  return fmt::format("{}", fmt::join(names.get<std::vector<std::string>>(), ", "));
}

std::string traits_of(const json& instruction) {
  Names kinds;
  for (const json& operand : list(instruction, "operands")) kinds.insert(operand["kind"].get<std::string>());
  return std::to_string(spvflow::traits_of(instruction["opname"], instruction.value("class", ""), kinds));
}

std::string category_of(const json& kind) {
  return fmt::format("Category{{{}}}", static_cast<int>(spvflow::category_of(kind["kind"], kind["category"]).value()));
}

class Generator {
 public:
  void add_core(const json& core) {
    add_kinds(core);
    core_kinds_ = scope_;
    std::vector<std::string> opcodes(3, R"({"", UINT32_MAX, {}, {}})");
    std::vector<std::string> traits{"0", "0", "trait::plain_text"};
    std::vector<std::string> names;
    std::map<int, std::string> main_names;  // older grammars list an alias as a second instruction
    for (const json& instruction : core["instructions"]) {
      const std::string name = instruction["opname"];
      const auto [main, is_new] = main_names.emplace(instruction["opcode"], name.substr(2));
      json spellings = list(instruction, "aliases");
      spellings.insert(spellings.begin(), name);
      for (const json& spelling : spellings)
        names.push_back(fmt::format("{{{}, Op::{}}}", spelling.dump(), main->second));
      if (!is_new) continue;
      enumerators += main->second + ",\n";
      opcodes.push_back(entry(name, instruction["opcode"], instruction, "operands"));
      traits.push_back(traits_of(instruction));
    }
    define("Entry", "all_opcodes", opcodes);
    tables += fmt::format("constinit std::array<Traits, most_opcodes> all_traits = {{{}}};\n", fmt::join(traits, ", "));
    define("OpcodeName", "all_opcode_names", names);
    tables += fmt::format("constexpr std::string_view grammar_revision = \"{}.{} revision {} ({} instructions)\";\n",
                          core["major_version"].dump(), core["minor_version"].dump(), core["revision"].dump(),
                          core["instructions"].size());
  }

  void add_extended(const std::string& file_name, const json& set) {
    scope_ = core_kinds_;
    extended_ = true;
    add_kinds(set);
    std::vector<std::string> instructions;
    for (const json& instruction : set["instructions"])
      instructions.push_back(entry(instruction["opname"], instruction["opcode"], instruction, "operands"));
    const std::string letters = spvflow::set_letters_of_file(file_name);
    extended_sets_.push_back(fmt::format("{{\"{}\", {}}}", letters, array("Entry", instructions)));
  }

  void finish() {
    define("OperandKind", "all_kinds", kinds_);
    define("ExtendedGrammar", "all_extended_grammars", extended_sets_);
  }

  std::string enumerators;
  std::string tables;

 private:
  struct Kind {
    size_t index;
    std::string category;
    json bases;
  };

  void add_kinds(const json& grammar) {
    size_t index = kinds_.size();
    for (const json& kind : list(grammar, "operand_kinds"))
      scope_[kind["kind"]] = {index++, category_of(kind), list(kind, "bases")};
    for (const json& kind : list(grammar, "operand_kinds")) {
      std::vector<std::string> enumerants;
      for (const json& enumerant : list(kind, "enumerants")) {
        enumerants.push_back(entry(enumerant["enumerant"], enumerant["value"], enumerant, "parameters"));
        for (const json& alias : list(enumerant, "aliases"))
          enumerants.push_back(entry(alias, enumerant["value"], enumerant, "parameters"));
      }
      kinds_.push_back(
          fmt::format("{{{}, {}, {}}}", kind["kind"].dump(), array("Entry", enumerants), category_of(kind)));
    }
  }

  std::string spec(const std::string& kind_name, const std::string& quantifier, const std::string& name) const {
    const Kind& kind = scope_.at(kind_name);
    return fmt::format("{{{}, Quantifier::{}, {}, {}}}", kind.category, quantifier, kind.index,
                       json(spvflow::operand_name(kind_name, name)).dump());
  }

  std::string operands(const json& items) {
    static const std::map<std::string, std::string> quantifiers = {{"", "One"}, {"?", "Optional"}, {"*", "Many"}};
    std::vector<std::string> specs;
    for (const json& operand : items) {
      const std::string kind = operand["kind"];
      const json& bases = scope_.at(kind).bases;
      if (kind == "PairLiteralIntegerIdRef") {  // OpSwitch alone, whose literals take the selector's type
        specs.push_back(spec("LiteralContextDependentNumber", "PairFirst", "Literal"));
        specs.push_back(spec("IdRef", "PairSecond", "Target"));
      } else if (!bases.empty() && !extended_) {
        const bool phi = bases[1] == "IdRef";
        specs.push_back(spec(bases[0], "PairFirst", phi ? "Value" : "Target"));
        specs.push_back(spec(bases[1], "PairSecond", phi ? "Parent" : "Member"));
      } else if (kind != "IdResult") {
        specs.push_back(spec(kind, quantifiers.at(operand.value("quantifier", "")), operand.value("name", "")));
      }
    }
    return array("OperandSpec", specs);
  }

  std::string entry(const std::string& name, const json& number, const json& item, const char* operands_key) {
    return fmt::format(R"({{"{}", {}, {}, {{"{}", "{}", "{}", "{}"}}}})", name,
                       number.is_string() ? number.get<std::string>() : number.dump(),
                       operands(list(item, operands_key)), item.value("version", ""), item.value("lastVersion", ""),
                       joined(list(item, "capabilities")), joined(list(item, "extensions")));
  }

  // An expression for a span over these rows. Equal arrays are written once.
  std::string array(const std::string& type, const std::vector<std::string>& rows) {
    if (rows.empty()) return "{}";
    const auto [known, is_new] = arrays_.emplace(rows, fmt::format("array_{}", arrays_.size()));
    if (is_new) define(type, known->second, rows);
    return known->second;
  }

  void define(const std::string& type, const std::string& name, const std::vector<std::string>& rows) {
    tables += fmt::format("constexpr {} {}[] = {{\n  {}}};\n", type, name, fmt::join(rows, ",\n  "));
  }

  std::map<std::string, Kind> scope_;
  std::map<std::string, Kind> core_kinds_;
  std::map<std::vector<std::string>, std::string> arrays_;
  std::vector<std::string> kinds_;
  std::vector<std::string> extended_sets_;
  bool extended_ = false;
};

void write(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path);
  file << "// Generated from SPIRV-Headers by generate_tables.cpp.\n" << text << std::flush;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::filesystem::path> paths(argv + 1, argv + argc);
  Generator generator;
  json core = json::parse(std::ifstream(paths.at(1)));
  apply_errata(core);
  generator.add_core(core);
  for (size_t i = 2; i < paths.size(); ++i)
    generator.add_extended(paths[i].filename().string(), json::parse(std::ifstream(paths[i])));
  generator.finish();
  write(paths[0] / "op.inc", generator.enumerators);
  write(paths[0] / "tables.inc", generator.tables);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "generate_tables: " << failure.what() << '\n';
  return 1;
}
