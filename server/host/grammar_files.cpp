#include "server/host/grammar_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "analysis/base/spelling.h"
#include "analysis/grammar/overlay.h"
#include "server/host/files.h"

namespace spvflow {
namespace {

using grammar::Overlay;
using nlohmann::json;

const json& list_in(const json& object, const char* key) {
  static const json none = json::array();
  if (!object.contains(key)) return none;
  if (!object[key].is_array()) throw Failure(fmt::format("`{}` must be a list", key));
  return object[key];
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
    throw Failure(fmt::format("the `{}` of {} must be a 32-bit unsigned number", key, in_backticks(owner)));
  return number;
}

struct ItemKeys {
  const char* name;
  const char* number;
  const char* operands;
};

Overlay::Item read_item(const json& item, const ItemKeys& keys) {
  const auto names = [&](const char* key) { return list_in(item, key).get<std::vector<std::string>>(); };
  Overlay::Item read{names("aliases")};
  read.spellings.insert(read.spellings.begin(), item.at(keys.name).get<std::string>());
  read.number = number_in(item, keys.number, read.spellings[0]);
  read.group = item.value("class", "");
  for (const json& operand : list_in(item, keys.operands))
    read.operands.push_back(
        {operand.at("kind").get<std::string>(), operand.value("quantifier", ""), operand.value("name", "")});
  read.version = item.value("version", "");
  read.last_version = item.value("lastVersion", "");
  read.capabilities = fmt::format("{}", fmt::join(names("capabilities"), ", "));
  read.extensions = fmt::format("{}", fmt::join(names("extensions"), ", "));
  return read;
}

// A configuration can name any file, so a fault gives only its place. The library's words would quote the text there.
json parsed_json(const std::string& text) try { return json::parse(text); } catch (const json::parse_error& fault) {
  const std::string_view before = std::string_view(text).substr(0, std::max<size_t>(fault.byte, 1) - 1);
  throw Failure(fmt::format("it stops being JSON at line {}, column {}", std::ranges::count(before, '\n') + 1,
                            before.size() - (before.rfind('\n') + 1) + 1));
} catch (const json::out_of_range&) {
  throw Failure("it has a number that is too large for JSON");
}

Overlay read_overlay(const std::string& file_name, const std::string& text) try {
  const json whole = parsed_json(text);
  if (!whole.contains("instructions") && !whole.contains("operand_kinds"))
    throw Failure("it has neither `instructions` nor `operand_kinds`");
  Overlay overlay{file_name};
  for (const json& item : list_in(whole, "instructions"))
    overlay.instructions.push_back(read_item(item, {"opname", "opcode", "operands"}));
  for (const json& kind : list_in(whole, "operand_kinds")) {
    overlay.kinds.push_back({kind.at("kind").get<std::string>(), kind.value("category", "")});
    for (const json& item : list_in(kind, "enumerants"))
      overlay.kinds.back().enumerants.push_back(read_item(item, {"enumerant", "value", "parameters"}));
  }
  return overlay;
} catch (const json::exception& fault) {
  // The library starts with its own number for the fault, in brackets.
  const std::string what = fault.what();
  throw Failure(what.substr(what.find("] ") + 2));
}

}  // namespace

size_t load_grammar(const std::filesystem::path& file) try {
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) throw Failure("there is no such file");
  const std::string text = read_file(file);
  const size_t hash = std::hash<std::string>{}(text);
  static std::mutex mutex;
  static std::map<std::filesystem::path, size_t> loaded;
  const std::lock_guard lock(mutex);
  if (loaded[file] == hash) return hash;
  if (const std::string problem = grammar::lay_over(read_overlay(file.filename().string(), text)); !problem.empty())
    throw Failure(problem);
  return loaded[file] = hash;
} catch (const Failure& failure) {
  throw Failure(fmt::format("cannot use the grammar {}: {}", file.string(), failure.what()));
}

}  // namespace spvflow
