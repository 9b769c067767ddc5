#pragma once

#include "analysis/grammar/description.h"
#include "analysis/model/decorations.h"
#include "analysis/model/definitions.h"

namespace spvflow {

// What a type is or has among its members and elements, at any depth. A pointer does not hold what it points to.
using Holdings = uint8_t;

namespace holding {
inline constexpr Holdings runtime_array = 1U << 0;
inline constexpr Holdings a_bool = 1U << 1;
inline constexpr Holdings opaque = 1U << 2;  // an image, a sampler, or another type that has no bits to show
inline constexpr Holdings pointer = 1U << 3;
inline constexpr Holdings block = 1U << 4;  // a struct that is decorated with Block or BufferBlock
}  // namespace holding

// All that is asked of a type again and again. It holds values and no handles, so it outlives its declaration's text.
struct TypeInfo {
  Id id;
  Op op = Op::Unrecognized;
  Holdings holdings = 0;
  Scalars scalar = 0;  // these four are of a scalar or a vector
  Id component;        // of a scalar, itself
  uint32_t width = 0;  // of the component; 0 for a bool
  uint32_t count = 0;  // 1 for a scalar
  Id element;          // what is left inside all its arrays; none if that is not known
  uint32_t dimensions = 0;
  Id laid_out;  // itself or a type that it holds, with a decoration that lays it out for a buffer

  bool operator==(const TypeInfo&) const = default;
};

// The types of a module, each worked out once from those above it. A type that is damaged, or has two definitions, is
// poison: it has no entry, and nothing is concluded from it.
class TypeTable {
 public:
  // Past them a type has no `element`, so that each use of it costs little.
  static constexpr uint32_t most_array_dimensions = 32;

  TypeTable() = default;
  TypeTable(std::span<const std::unique_ptr<Section>> sections, const Definitions& definitions,
            const Decorations& decorations);

  const TypeInfo* find(Id id) const {
    return id.value < places_.size() && places_[id] != 0 ? &types_[places_[id] - 1] : nullptr;
  }
  // Appends the ids that `other` says something else of.
  void add_differences(const TypeTable& other, std::vector<Id>& ids) const;

 private:
  TypeInfo describe(Inst declaration, const Decorations& decorations) const;

  std::vector<TypeInfo> types_;
  Table<Id, uint32_t> places_;  // counted from 1
};

}  // namespace spvflow
