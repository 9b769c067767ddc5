#include "analysis/model/facts.h"

#include <algorithm>

#include "analysis/base/small_vector.h"
#include "analysis/ir/views.h"

namespace spvflow {
namespace {

void add_capability(Facts& facts, Operand capability) {
  const EntryTable& entries = capability.inst.grammar().kind(kind_of<spv::Capability>).enumerants;
  SmallVector<uint32_t, 8> waiting;
  if (const std::optional<uint32_t> declared = capability.number()) waiting.push_back(*declared);
  for (size_t i = 0; i < waiting.size(); ++i)
    if (const Entry* entry = entries.find(waiting[i]);
        facts.capabilities.insert(static_cast<spv::Capability>(waiting[i])) && entry)
      for (const spv::Capability implied : entry->availability.capabilities)
        waiting.push_back(static_cast<uint32_t>(implied));
}

void add_extension(Facts& facts, Operand operand) {
  const std::string name = operand.string();
  const std::optional<Extension> known = operand.inst.grammar().find_extension(name);
  if (known) facts.extensions.insert(*known);
  facts.has_unknown_extension = facts.has_unknown_extension || !known;
}

void draw_conclusions(Facts& facts) {
  using enum spv::Capability;
  facts.shader = facts.shader || facts.declares(Shader);
  facts.variable_pointers = facts.declares(VariablePointersStorageBuffer);
  facts.bindless_textures = facts.declares(BindlessTextureNV);
  facts.has_long_composites = facts.declares(LongCompositesINTEL);
}

std::optional<MinorVersion> stated_version(const Section& section) {
  const std::optional<Span> field = header_field(section, "Version:");
  if (!field) return std::nullopt;
  const std::string_view text = field->text();
  const bool readable = text.starts_with("1.") && text.size() > 2 && text[2] >= '0' && text[2] <= '9';
  return readable ? std::optional<MinorVersion>(text[2] - '0') : std::nullopt;
}

}  // namespace

std::vector<spv::Capability> implied_by(spv::Capability capability, const Grammar& grammar) {
  std::vector<spv::Capability> all{capability};
  for (size_t i = 0; i < all.size(); ++i)
    if (const Entry* entry = grammar.kind(kind_of<spv::Capability>).enumerants.find(static_cast<uint32_t>(all[i])))
      for (const spv::Capability implied : entry->availability.capabilities)
        if (std::ranges::count(all, implied) == 0) all.push_back(implied);
  return all;
}

std::optional<Span> header_field(const Section& first_section, std::string_view label) {
  const Inst start = first_section.code.first;
  for (const Chunk* chunk : first_section.chunks) {
    for (const uint32_t offset : chunk_with_text(*chunk).comments) {
      if (start && chunk == &start.code() && offset > Span(start).begin) break;
      Span comment = comment_at(*chunk, offset);
      const size_t at = comment.text().find(label);
      if (at == std::string_view::npos || comment.text().find("spvflow:") != std::string_view::npos) continue;
      comment.begin += static_cast<uint32_t>(
          std::min(comment.text().size(), comment.text().find_first_not_of(" \t", at + label.size())));
      return comment;
    }
    if (start && chunk == &start.code()) break;
  }
  return std::nullopt;
}

std::optional<Span> version_comment(const Section& first_section, MinorVersion version) {
  return stated_version(first_section) == version ? header_field(first_section, "Version:") : std::nullopt;
}

Facts read_facts(const Section& first_section, const Origin& origin) {
  Facts facts{.shader = origin.presumed_shader,
              .settings_in_doubt = origin.fidelity != Fidelity::Exact,
              .is_binary = origin.is_binary,
              .fidelity = origin.fidelity};
  facts.environment = origin.environment.empty() ? nullptr : find_environment(origin.environment);
  facts.environment_is_binding = facts.environment && origin.environment_is_binding;
  facts.has_code =
      !first_section.code.empty() || (first_section.chunks.front()->starts_module && !first_section.place.is_last);
  facts.version = version_of_environment(origin.assembled_for);
  if (!facts.version && !origin.ignores_stated_version) facts.version = stated_version(first_section);
  facts.has_settings = facts.is_binary;  // a binary is never a piece of a module, so it must have them
  bool has_unknown_capability = false;
  for (const Inst inst : first_section.code) {
    if (is_one_of(inst.op(), Op::TypeInt, Op::TypeFloat) && inst.number(0) < 32U)
      (inst.op() == Op::TypeInt ? facts.has_narrow_integers : facts.has_narrow_floats) = true;
    if (inst.is(trait::annotation | trait::type | trait::has_type)) continue;
    if (const RawWords raw{inst};
        inst.op() == Op::RawWords && (raw.opcode().is(trait::setting) || op_of(raw.opcode()) == Op::Extension)) {
      facts.settings_in_doubt = true;
      if (op_of(raw.opcode()) == Op::Capability) add_capability(facts, {inst, 0});
    }
    if (inst.op() == Op::Extension) add_extension(facts, Import{inst}.name());
    if (inst.op() == Op::ConditionalExtensionINTEL) add_extension(facts, {inst, 1});
    if (!inst.is(trait::setting) && inst.op() != Op::Extension) continue;
    facts.has_settings = true;
    if (facts.is_binary && inst.op() == Op::Capability && inst.raw()) {
      has_unknown_capability = true;
      continue;
    }
    if (!inst.sound()) facts.settings_in_doubt = true;
    switch (inst.op()) {
      case Op::Capability: add_capability(facts, Capability{inst}.capability()); break;
      case Op::ConditionalCapabilityINTEL: add_capability(facts, {inst, 1}); break;
      case Op::MemoryModel:
        facts.logical_addressing = names(MemoryModel{inst}.addressing(), spv::AddressingModel::Logical);
        if (names(MemoryModel{inst}.addressing(), spv::AddressingModel::Physical32)) facts.pointer_width = 32;
        if (names(MemoryModel{inst}.addressing(), spv::AddressingModel::Physical64)) facts.pointer_width = 64;
        facts.vulkan_memory_model = names(MemoryModel{inst}.model(), spv::MemoryModel::Vulkan);
        break;
      case Op::ConditionalEntryPointINTEL:
      case Op::EntryPoint: facts.has_entry_point = true; break;
      case Op::ExecutionMode:
        if (names(ExecutionMode{inst}.mode(), spv::ExecutionMode::MaximallyReconvergesKHR))
          facts.reconverging_entry_points.push_back(ExecutionMode{inst}.entry_point().id());
        break;
      default: break;
    }
  }
  draw_conclusions(facts);
  // With no extension to bring it, the capability does not exist, and implies no other.
  if (has_unknown_capability && facts.has_unknown_extension) facts.settings_in_doubt = true;
  return facts;
}

}  // namespace spvflow
