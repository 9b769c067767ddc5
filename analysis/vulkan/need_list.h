#pragma once

#include <fmt/format.h>

#include "analysis/vulkan/needs.h"

// What the files that gather a module's needs share.
namespace spvflow::vulkan {

// A limit, and the sentence of the specification that holds a module to it.
struct Bound {
  Member member;
  std::string_view vuid;
  uint8_t axis = 0;
};

// Three limits along the axes, and one on their product.
struct GridBounds {
  Member size;
  std::array<std::string_view, 3> vuids;
  Bound product;
};

class NeedList {
 public:
  NeedList(const Reflection& of_module, const Device& on_device)
      : reflection(of_module), model(of_module.model), values(of_module.values), device(on_device) {}

  // Only the first with these alternatives is kept.
  void add(Token place, std::string what, std::vector<Alternative> any_of, std::string_view vuid,
           Need::Kind kind = Need::Kind::Feature);
  void add(Token place, std::string what, Member wanted, std::string_view vuid) {
    add(place, std::move(what), std::vector{feature(wanted)}, vuid);
  }
  // The need lasts until the next is added.
  Need& add_limit(Token place, std::string what, Amount amount, const Bound& bound);
  // `noun` says what is counted, as in "a workgroup of 8 {noun}".
  void add_grid(Token place, std::string_view whole, std::string_view noun, std::span<const Amount> axes,
                const GridBounds& bounds);
  // For each of the stages, its flag in `member`.
  void add_stages(Token place, std::string_view what, Stages stages, Member member, std::string_view vuid);

  void add_gap(Token place, std::string what) { needs_.gaps.push_back({place, std::move(what)}); }

  Needs take();

  const Reflection& reflection;
  const Model& model;
  const DefaultValues& values;
  const Device& device;

 private:
  Needs needs_;
  std::set<std::vector<Alternative>> added_;
};

inline Token token_of(Operand operand) { return {operand.inst, operand.position}; }

// For what only a driver on top of another API, such as Metal, may lack.
inline std::vector<Alternative> unless_portability_subset(Member member) {
  return {{.kind = Alternative::Kind::NoExtension, .name = "VK_KHR_portability_subset"}, feature(member)};
}

// For a feature that there is one of for floats of 16, 32 and 64 bits.
struct WidthFeature {
  Member member;
  std::string_view vuid;
};
using WidthFeatures = std::array<WidthFeature, 3>;
// Null for any other width.
const WidthFeature* for_width(const WidthFeatures& features, uint32_t width);

// The features that let a storage class hold numbers of 8 and of 16 bits.
struct SmallStorage {
  std::optional<WidthFeature> of_8_bits;
  std::optional<WidthFeature> of_16_bits;
};
SmallStorage small_storage_of(spv::StorageClass storage);

// Of the module's types, decorations and variables, whichever entry point uses them.
void add_declaration_needs(NeedList& list);
// Of the instructions in its functions.
void add_instruction_needs(NeedList& list);
// Of one entry point: its execution modes; its inputs and outputs; its descriptors and memory.
void add_mode_needs(NeedList& list, const Shader& shader);
void add_interface_needs(NeedList& list, const Shader& shader);
void add_resource_needs(NeedList& list, const Shader& shader);

// The bytes of the entry point's variables in one storage class, and the largest of them.
struct Memory {
  Amount packed;
  Amount padded;
  const Global* largest = nullptr;
};
Memory memory_of(const Reflection& reflection, const Shader& shader, spv::StorageClass storage);

}  // namespace spvflow::vulkan
