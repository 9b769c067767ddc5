#include "analysis/model/facts.h"

#include <algorithm>
#include <array>

#include "analysis/model/instructions.h"

namespace spvflow {
namespace {

constexpr std::array<std::pair<std::string_view, MinorVersion>, 26> environments = {{
    {"vulkan1.0", 0},
    {"vulkan1.1", 3},
    {"vulkan1.1spv1.4", 4},
    {"vulkan1.2", 5},
    {"vulkan1.3", 6},
    {"vulkan1.4", 6},
    {"spv1.0", 0},
    {"spv1.1", 1},
    {"spv1.2", 2},
    {"spv1.3", 3},
    {"spv1.4", 4},
    {"spv1.5", 5},
    {"spv1.6", 6},
    {"opencl1.2", 0},
    {"opencl1.2embedded", 0},
    {"opencl2.0", 0},
    {"opencl2.0embedded", 0},
    {"opencl2.1", 0},
    {"opencl2.1embedded", 0},
    {"opencl2.2", 2},
    {"opencl2.2embedded", 2},
    {"opengl4.0", 0},
    {"opengl4.1", 0},
    {"opengl4.2", 0},
    {"opengl4.3", 0},
    {"opengl4.5", 0},
}};

constexpr uint32_t maximally_reconverges = 6023;  // older headers lack its name

std::optional<MinorVersion> stated_version(const Section& section) {
  const std::optional<Span> field = header_field(section, "Version:");
  if (!field) return std::nullopt;
  const std::string_view text = field->text();
  const bool readable = text.starts_with("1.") && text.size() > 2 && text[2] >= '0' && text[2] <= '9';
  return readable ? std::optional<MinorVersion>(text[2] - '0') : std::nullopt;
}

void add_capability(Facts& facts, std::optional<uint32_t> capability) {
  if (!capability) return;
  facts.shader = facts.shader || grammar::implies(*capability, "Shader");
  facts.variable_pointers = facts.variable_pointers || grammar::implies(*capability, "VariablePointersStorageBuffer");
  facts.bindless_textures = facts.bindless_textures || grammar::implies(*capability, "BindlessTextureNV");
}

}  // namespace

std::optional<MinorVersion> version_of_environment(std::string_view name) {
  const auto* found = std::ranges::find(environments, name, [](const auto& entry) { return entry.first; });
  return found == environments.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string_view> environment_names() {
  std::vector<std::string_view> all;
  for (const auto& [name, version] : environments) all.push_back(name);
  return all;
}

std::optional<Span> header_field(const Section& first_section, std::string_view label) {
  const Inst start = first_section.code.first;
  for (const Chunk* chunk : first_section.chunks) {
    for (const uint32_t offset : chunk->comments) {
      if (start && chunk == &start.chunk() && offset > start.span().begin) break;
      Span comment = comment_at(*chunk, offset);
      const size_t at = comment.text().find(label);
      if (at == std::string_view::npos || comment.text().find("spvflow:") != std::string_view::npos) continue;
      comment.begin += static_cast<uint32_t>(
          std::min(comment.text().size(), comment.text().find_first_not_of(" \t", at + label.size())));
      return comment;
    }
    if (start && chunk == &start.chunk()) break;
  }
  return std::nullopt;
}

Facts read_facts(const Section& first_section, Fidelity fidelity) {
  Facts facts{.settings_in_doubt = fidelity != Fidelity::Exact, .fidelity = fidelity};
  facts.has_code =
      !first_section.code.empty() || (first_section.chunks.front()->starts_module && !first_section.place.is_last);
  facts.version = stated_version(first_section);
  for (const Inst inst : first_section.code) {
    if (const RawWords raw{inst}; inst.op() == Op::RawWords && has(raw.opcode(), trait::setting)) {
      facts.settings_in_doubt = true;
      if (raw.opcode() == Op::Capability) add_capability(facts, raw.word(1).number());
    }
    if (!inst.is(trait::setting)) continue;
    if (inst.damaged() || name_of(inst.op()).starts_with("OpConditional")) facts.settings_in_doubt = true;
    switch (inst.op()) {
      case Op::Capability: add_capability(facts, Capability{inst}.capability().number()); break;
      case Op::MemoryModel:
        facts.logical_addressing = names(MemoryModel{inst}.addressing(), spv::AddressingModel::Logical);
        break;
      case Op::EntryPoint: facts.has_entry_point = true; break;
      case Op::ExecutionMode:
        if (ExecutionMode{inst}.mode().number() == maximally_reconverges)
          facts.reconverging_entry_points.push_back(ExecutionMode{inst}.entry_point().id());
        break;
      default: break;
    }
  }
  return facts;
}

}  // namespace spvflow
