#include "analysis/grammar/json/grammar_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "analysis/base/spelling.h"

namespace spvflow {
namespace {

using nlohmann::json;

const json& list_in(const json& object, const char* key) {
  static const json none = json::array();
  if (!object.contains(key)) return none;
  if (!object[key].is_array()) throw BadGrammarFile(fmt::format("`{}` must be a list", key));
  return object[key];
}

std::vector<std::string> names_in(const json& object, const char* key) {
  return list_in(object, key).get<std::vector<std::string>>();
}

// A number, or a string such as "0x0010".
uint32_t number_in(const json& item, const char* key, const std::string& owner) {
  const json& value = item.at(key);
  if (value.is_number_unsigned() && value.get<uint64_t>() < UINT32_MAX) return value.get<uint32_t>();
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  const bool is_hex = text.starts_with("0x");
  const char* end = text.data() + text.size();
  uint32_t number = 0;
  const auto read = std::from_chars(text.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : 10);
  if (read.ec != std::errc() || read.ptr != end || number == UINT32_MAX)
    throw BadGrammarFile(fmt::format("the `{}` of {} must be a 32-bit unsigned number", key, in_backticks(owner)));
  return number;
}

struct ItemKeys {
  const char* name;
  const char* number;
  const char* operands;
};

GrammarFile::Item read_item(const json& item, const ItemKeys& keys) {
  GrammarFile::Item read{names_in(item, "aliases")};
  read.spellings.insert(read.spellings.begin(), item.at(keys.name).get<std::string>());
  read.number = number_in(item, keys.number, read.spellings[0]);
  read.group = item.value("class", "");
  for (const json& operand : list_in(item, keys.operands))
    read.operands.push_back(
        {operand.at("kind").get<std::string>(), operand.value("quantifier", ""), operand.value("name", "")});
  read.version = item.value("version", "");
  read.last_version = item.value("lastVersion", "");
  read.capabilities = names_in(item, "capabilities");
  read.extensions = names_in(item, "extensions");
  return read;
}

// A configuration can name any file, so a fault gives only its place. The library's words would quote the text there.
json parsed_json(std::string_view text) try { return json::parse(text); } catch (const json::parse_error& fault) {
  const std::string_view before = text.substr(0, std::max<size_t>(fault.byte, 1) - 1);
  throw BadGrammarFile(fmt::format("it stops being JSON at line {}, column {}", std::ranges::count(before, '\n') + 1,
                                   before.size() - (before.rfind('\n') + 1) + 1));
} catch (const json::out_of_range&) {
  throw BadGrammarFile("it has a number that is too large for JSON");
}

}  // namespace

GrammarFile read_grammar_file(std::string name, std::string_view text) try {
  const json whole = parsed_json(text);
  if (!whole.contains("instructions") && !whole.contains("operand_kinds"))
    throw BadGrammarFile("it has neither `instructions` nor `operand_kinds`");
  GrammarFile file{.name = std::move(name), .extensions = names_in(whole, "extensions")};
  for (const json& item : list_in(whole, "instructions"))
    file.instructions.push_back(read_item(item, {"opname", "opcode", "operands"}));
  for (const json& kind : list_in(whole, "operand_kinds")) {
    file.kinds.push_back({kind.at("kind").get<std::string>(), kind.value("category", "")});
    for (const json& item : list_in(kind, "enumerants"))
      file.kinds.back().enumerants.push_back(read_item(item, {"enumerant", "value", "parameters"}));
  }
  return file;
} catch (const json::exception& fault) {
  // The library starts with its own number for the fault, in brackets.
  const std::string what = fault.what();
  throw BadGrammarFile(what.substr(what.find("] ") + 2));
}

}  // namespace spvflow
