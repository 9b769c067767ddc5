// Makes the tables of analysis/vulkan/registry.h from vk.xml: generate_registry VK_XML OUTPUT_FOLDER

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <set>
#include <vector>

namespace {

using Node = pugi::xml_node;

std::string attribute(Node node, const char* name) { return node.attribute(name).value(); }

// Whether an attribute such as api="vulkan,vulkansc" has this item.
bool lists(Node node, const char* name, const std::string& item) {
  return ("," + attribute(node, name) + ",").find("," + item + ",") != std::string::npos;
}

bool is_for_vulkan(Node node) { return !node.attribute("api") || lists(node, "api", "vulkan"); }

// The x of VK_VERSION_1_x, or of one of its parts, such as VK_BASE_VERSION_1_x.
std::optional<int> version_named(const std::string& name) {
  constexpr std::string_view mark = "_VERSION_1_";
  const size_t at = name.find(mark);
  return at == std::string::npos ? std::nullopt : std::optional(std::stoi(name.substr(at + mark.size())));
}

std::string vendor_tag(const std::string& name) {
  return name.substr(name.find_last_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") + 1);
}

// The core comes first, then KHR, EXT and the vendors.
int rank_of_tag(const std::string& tag) { return tag.empty() ? 0 : tag == "KHR" ? 1 : tag == "EXT" ? 2 : 3; }

// A structure that only gathers what the others of one version have.
bool is_digest(const std::string& structure) { return structure.starts_with("VkPhysicalDeviceVulkan1"); }

struct Declared {
  std::string structure;
  Node node;
  bool is_feature;
};

class Registry {
 public:
  explicit Registry(Node root) : root_(root) {
    for (const Node extension : root.child("extensions").children("extension"))
      if (lists(extension, "supported", "vulkan")) extensions_[attribute(extension, "name")] = extension;
    for (const Node type : root.child("types").children("type"))
      if (type.attribute("alias")) aliases_[attribute(type, "name")] = attribute(type, "alias");
    read_providers();
    name_members();
  }

  std::string enumerators() const {
    std::string text;
    for (const auto& [name, member] : members_) text += name + ",\n";
    return text;
  }

  std::string tables() const {
    return fmt::format("constexpr std::string_view header_revision = \"{}\";\n", revision()) + member_table() +
           renaming_table() + structure_table() + extension_table() +
           enabler_table("capability_rows", "spirvcapabilities") + enabler_table("spirv_rows", "spirvextensions");
  }

 private:
  std::string canonical(std::string structure) const {
    while (aliases_.contains(structure)) structure = aliases_.at(structure);
    return structure;
  }

  // The version and the extension that bring each structure.
  void read_providers() {
    const auto types_of = [&](Node provider) {
      std::vector<std::string> types;
      for (const pugi::xpath_node type : provider.select_nodes("require/type"))
        types.push_back(canonical(attribute(type.node(), "name")));
      return types;
    };
    for (const Node feature : root_.children("feature"))
      if (const std::optional<int> version = version_named(attribute(feature, "name"));
          version && is_for_vulkan(feature))
        for (const std::string& type : types_of(feature)) versions_.try_emplace(type, *version);
    const auto rank = [](const std::string& name) { return rank_of_tag(name.substr(3, name.find('_', 3) - 3)); };
    for (const auto& [name, extension] : extensions_)
      for (const std::string& type : types_of(extension))
        if (std::string& provider = providers_[type]; provider.empty() || rank(name) < rank(provider)) provider = name;
  }

  std::map<std::string, std::vector<Declared>> declared_members() {
    std::map<std::string, std::vector<Declared>> all;
    for (const Node type : root_.child("types").children("type")) {
      const std::string structure = attribute(type, "name");
      const bool is_feature =
          structure == "VkPhysicalDeviceFeatures" || lists(type, "structextends", "VkPhysicalDeviceFeatures2");
      const bool is_property =
          structure == "VkPhysicalDeviceLimits" || lists(type, "structextends", "VkPhysicalDeviceProperties2");
      if (!(is_feature || is_property) || !(versions_.contains(structure) || providers_.contains(structure))) continue;
      structures_.insert(structure);
      for (const Node member : type.children("member")) {
        std::string name = member.child_value("name");
        if (name == "sType" || name == "pNext" || !is_for_vulkan(member)) continue;
        // Vulkan 1.2 gave these longer names.
        if (structure == "VkPhysicalDeviceSubgroupProperties" && !name.starts_with("subgroup"))
          name = fmt::format("subgroup{}{}", static_cast<char>(std::toupper(name[0])), name.substr(1));
        all[name].push_back({structure, member, is_feature});
      }
    }
    return all;
  }

  // Where two extensions have a member of one name, the more widely agreed one keeps it, and the other adds its tag.
  void name_members() {
    const auto rank = [](const Declared& one) { return rank_of_tag(vendor_tag(one.structure)); };
    for (auto& [name, places] : declared_members()) {
      if (places.size() > 1) std::erase_if(places, [](const Declared& one) { return is_digest(one.structure); });
      std::ranges::stable_sort(places, {}, rank);
      const bool has_tie = places.size() > 1 && rank(places[0]) == rank(places[1]);
      for (const Declared& place : places) {
        const std::string own = has_tie ? name + "In" + place.structure.substr(std::string("VkPhysicalDevice").size())
                                : &place == places.data() ? name
                                                          : name + vendor_tag(place.structure);
        members_.emplace(own, place);
        if (const std::string written = place.node.child_value("name"); own != written)
          renamed_[{place.structure, written}] = own;
      }
    }
  }

  std::string revision() const {
    int newest = 0;
    for (const auto& [type, version] : versions_) newest = std::max(newest, version);
    for (const Node type : root_.child("types").children("type"))
      if (is_for_vulkan(type) && type.child_value("name") == std::string("VK_HEADER_VERSION"))
        return fmt::format("1.{}.{}", newest, std::stoi(type.child("name").next_sibling().value()));
    throw std::runtime_error("there is no VK_HEADER_VERSION");
  }

  // Its Form, and how many numbers it has.
  static std::pair<std::string, int> form_of(Node member) {
    const std::string type = member.child_value("type");
    const std::string bounds = member.child("name").next_sibling().value();
    if (type == "VkBool32") return {"Boolean", 1};
    if (type == "VkExtent2D") return {"Numbers", 2};
    if (type.ends_with("Flags") || type == "VkShaderFloatControlsIndependence") return {"Names", 0};
    if (!std::set<std::string>{"int32_t", "uint32_t", "uint64_t", "size_t", "VkDeviceSize"}.contains(type) ||
        member.child("enum"))
      return {"Other", 0};
    return {"Numbers", bounds.starts_with('[') ? std::stoi(bounds.substr(1)) : 1};
  }

  std::string member_table() const {
    std::string rows;
    for (const auto& [name, member] : members_) {
      const auto [form, count] = form_of(member.node);
      const auto version = versions_.find(member.structure);
      const auto provider = providers_.find(member.structure);
      rows += fmt::format("{{\"{}\", \"{}\", \"{}\", {}, Form::{}, {}, {}, {}}},\n", name, member.structure,
                          provider == providers_.end() ? "" : provider->second,
                          version == versions_.end() ? "std::nullopt" : fmt::format("{}U", version->second), form,
                          count, member.is_feature, lists(member.node, "limittype", "min"));
    }
    return table("MemberInfo", "member_rows", rows);
  }

  std::vector<std::string> spellings_of(const std::string& structure) const {
    std::vector<std::string> all{structure};
    for (const auto& [alias, meant] : aliases_)
      if (canonical(alias) == structure) all.push_back(alias);
    return all;
  }

  std::string renaming_table() const {
    std::string rows;
    for (const auto& [written, name] : renamed_)
      for (const std::string& structure : spellings_of(written.first))
        rows += fmt::format("{{\"{}\", \"{}\", Member::{}}},\n", structure, written.second, name);
    return table("Renaming", "renaming_rows", rows);
  }

  std::string structure_table() const {
    std::set<std::string> all = structures_;
    for (const auto& [alias, meant] : aliases_)
      if (structures_.contains(canonical(alias))) all.insert(alias);
    return table("std::string_view", "structure_rows", fmt::format("\"{}\"\n", fmt::join(all, "\",\n\"")));
  }

  // The lowest version that satisfies a `depends` expression, in which `+` is "and" and `,` is "or". It takes the
  // expression, up to the parenthesis that closes it, from the front of `rest`.
  int lowest_version_for(std::string_view& rest) const {
    int version = 0;
    for (char sign = '+'; !rest.empty() && sign != ')';) {
      int term = 0;
      if (rest.starts_with('(')) {
        rest.remove_prefix(1);
        term = lowest_version_for(rest);
      } else {
        const std::string name(rest.substr(0, rest.find_first_of("+,)")));
        rest.remove_prefix(name.size());
        term = version_named(name).value_or(lowest_version_of(name));
      }
      version = sign == '+' ? std::max(version, term) : std::min(version, term);
      if (rest.empty()) break;
      sign = rest.front();
      rest.remove_prefix(1);
    }
    return version;
  }

  int lowest_version_of(const std::string& extension) const {
    if (!extensions_.contains(extension)) return 0;
    std::string_view depends = extensions_.at(extension).attribute("depends").value();
    return lowest_version_for(depends);
  }

  std::string extension_table() const {
    std::string rows;
    for (const auto& [name, node] : extensions_)
      rows += fmt::format("{{\"{}\", {}}},\n", name, lowest_version_of(name));
    return table("ExtensionInfo", "extension_rows", rows);
  }

  std::string member_named(const std::string& structure, const std::string& name) const {
    const auto other = renamed_.find({canonical(structure), name});
    return "Member::" + (other == renamed_.end() ? name : other->second);
  }

  std::string alternative(Node enable) const {
    if (const std::optional<int> version = version_named(attribute(enable, "version")))
      return fmt::format("version({})", *version);
    if (enable.attribute("extension")) return fmt::format("extension(\"{}\")", attribute(enable, "extension"));
    if (enable.attribute("feature"))
      return fmt::format("feature({})", member_named(attribute(enable, "struct"), attribute(enable, "feature")));
    if (!enable.attribute("property")) throw std::runtime_error("an <enable> is of an unknown kind");
    const std::string member = member_named(attribute(enable, "property"), attribute(enable, "member"));
    return attribute(enable, "value") == "VK_TRUE"
               ? fmt::format("feature({})", member)
               : fmt::format("flag({}, \"{}\")", member, attribute(enable, "value"));
  }

  std::string enabler_table(const std::string& name, const char* section) const {
    std::string rows;
    for (const Node enabled : root_.child(section).children()) {
      std::set<std::string> seen;
      for (const Node enable : enabled.children("enable"))
        if (seen.insert(alternative(enable)).second)
          rows += fmt::format("{{\"{}\", {}}},\n", attribute(enabled, "name"), alternative(enable));
    }
    return table("Enabler", name, rows);
  }

  static std::string table(const std::string& type, const std::string& name, const std::string& rows) {
    return fmt::format("constexpr std::array<{}, {}> {} = {{{{\n{}}}}};\n", type, std::ranges::count(rows, '\n'), name,
                       rows);
  }

  Node root_;
  std::map<std::string, Node> extensions_;
  std::map<std::string, std::string> aliases_;
  std::map<std::string, int> versions_;
  std::map<std::string, std::string> providers_;
  std::set<std::string> structures_;
  std::map<std::string, Declared> members_;
  std::map<std::pair<std::string, std::string>, std::string> renamed_;  // by structure and member
};

void write(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path);
  file << "// Generated from vk.xml.\n" << text;
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("give vk.xml and a folder to write to");
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_file(argv[1]); !parsed)
    throw std::runtime_error(fmt::format("{}: {}", argv[1], parsed.description()));
  const Registry registry(document.child("registry"));
  write(std::filesystem::path(argv[2]) / "members.inc", registry.enumerators());
  write(std::filesystem::path(argv[2]) / "registry.inc", registry.tables());
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "generate_registry: " << failure.what() << '\n';
  return 1;
}
