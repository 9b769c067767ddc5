#pragma once

#include <nlohmann/json.hpp>
#include <string>

// What packaged releases of SPIRV-Headers state wrongly, and SPIRV-Tools 2026.4 has right.
inline void apply_errata(nlohmann::json& core) {
  using nlohmann::json;
  const auto id = [](const char* name) { return json{{"kind", "IdRef"}, {"name", name}}; };
  for (json& instruction : core["instructions"]) {
    const std::string name = instruction["opname"];
    json& operands = instruction["operands"];
    if (operands.is_null()) operands = json::array();
    if (name == "OpHitObjectRecordFromQueryEXT" && operands.size() == 4) {
      operands.push_back(id("Hit Kind"));
      operands.back()["quantifier"] = "?";
    } else if (name.starts_with("OpReadPipeBlocking") || name.starts_with("OpWritePipeBlocking")) {
      operands = {id("Pipe"), id("Pointer"), id("Packet Size"), id("Packet Alignment")};
    } else if (name == "OpCompositeConstructContinuedINTEL") {
      operands = json::array({operands.back()});
    }
  }
  for (json& kind : core["operand_kinds"])
    if (kind["kind"] == "Capability")
      for (json& capability : kind["enumerants"])
        if (capability["enumerant"] == "Int64ImageEXT") capability["capabilities"] = {"Int64"};
}
