#pragma once

#include "analysis/grammar/description.h"
#include "analysis/model/decorations.h"
#include "analysis/model/definitions.h"
#include "analysis/model/facts.h"

namespace spvflow {

// What a type is or has among its members and elements, at any depth. A pointer does not hold what it points to.
using Holdings = uint32_t;

namespace holding {
inline constexpr Holdings runtime_array = 1U << 0;
inline constexpr Holdings a_bool = 1U << 1;
inline constexpr Holdings opaque = 1U << 2;      // an image, a sampler, or another type that has no bits to show
inline constexpr Holdings descriptor = 1U << 3;  // an image, a sampler or an acceleration structure
inline constexpr Holdings block = 1U << 4;       // a struct that is decorated with Block or BufferBlock
inline constexpr Holdings built_in = 1U << 5;    // a struct with a member that is one
inline constexpr Holdings matrix = 1U << 6;
inline constexpr Holdings cooperative_matrix = 1U << 7;
inline constexpr Holdings int8 = 1U << 8;
inline constexpr Holdings int16 = 1U << 9;
inline constexpr Holdings float16 = 1U << 10;  // of IEEE 754
inline constexpr Holdings encoded_float = 1U << 11;
inline constexpr Holdings tiny_float = 1U << 12;          // of fewer than 8 bits
inline constexpr Holdings long_vector = 1U << 13;         // of more than 4 components
inline constexpr Holdings specialized_vector = 1U << 14;  // whose length a specialization may change
inline constexpr Holdings no_null_value = 1U << 15;
inline constexpr Holdings buffer_pointer = 1U << 16;  // to StorageBuffer
inline constexpr Holdings workgroup_pointer = 1U << 17;
inline constexpr Holdings address = 1U << 18;  // a pointer to PhysicalStorageBuffer
inline constexpr Holdings other_pointer = 1U << 19;
inline constexpr Holdings pointer = buffer_pointer | workgroup_pointer | address | other_pointer;
}  // namespace holding

// All that is asked of a type again and again. It holds values and no handles, so it outlives its declaration's text.
struct TypeInfo {
  Id id;
  Id component;        // this and the next three are of a scalar or a vector; of a scalar, it is itself
  uint32_t width = 0;  // of the component; 0 for a bool
  uint32_t count = 0;  // 1 for a scalar
  Scalars scalar = 0;
  bool is_modelled = false;  // else it comes from an extension that may allow anything
  Op op = Op::Unrecognized;
  uint16_t operand_count = 0;
  uint8_t widest_scalar = 0;  // in bytes, of all that it holds; a pointer counts as 8
  Holdings holdings = 0;
  Id element;                   // what is left inside all its arrays; none if that is not known
  Id inner;                     // see Type::inner_id
  spv::StorageClass storage{};  // of a pointer
  uint32_t dimensions = 0;
  uint32_t length = 0;  // see Type::count
  uint64_t shape = 0;   // a hash that arrays and structs share if they differ in nothing but ids and decorations
  Id laid_out;          // itself or a type that it holds, with a decoration that lays it out for a buffer

  bool operator==(const TypeInfo&) const = default;
};

inline constexpr TypeInfo unknown_type{};

// The types of a module, each worked out once from those above it. A type that is damaged, or has two definitions, is
// poison: it has no entry, and nothing is concluded from it.
class TypeTable {
 public:
  // Past them a type has no `element`, so that each use of it costs little.
  static constexpr uint32_t most_array_dimensions = 32;

  TypeTable() = default;
  TypeTable(TypeTable&&) = default;
  TypeTable& operator=(TypeTable&&) = default;
  TypeTable(const TypeTable&) = delete;
  TypeTable& operator=(const TypeTable&) = delete;
  ~TypeTable() = default;
  TypeTable(std::span<const std::unique_ptr<Section>> sections, const Definitions& definitions,
            const Decorations& decorations, const Facts& facts);

  // `unknown_type` itself unless it has an entry.
  const TypeInfo& operator[](Id id) const { return id.value < id_count_ ? *by_id_[id] : unknown_type; }
  const TypeInfo* find(Id id) const { return (*this)[id].id ? &(*this)[id] : nullptr; }
  // Appends the ids that `other` says something else of.
  void add_differences(const TypeTable& other, std::vector<Id>& ids) const;

 private:
  TypeInfo describe(Inst declaration, const Definitions& definitions, const Decorations& decorations) const;

  std::vector<TypeInfo> types_;
  Table<Id, const TypeInfo*> by_id_;  // up to the last that is a type
  size_t id_count_ = 0;
};

}  // namespace spvflow
