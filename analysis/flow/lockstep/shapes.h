#pragma once

#include <deque>

#include "analysis/flow/id_map.h"
#include "analysis/model/model.h"

namespace spvflow::lockstep {

// A type as a row of scalars. An address counts these, whatever the layout in bytes.
struct Shape {
  struct Member {
    const Shape* shape;
    int64_t offset;
  };

  Id id;
  Op op = Op::Unrecognized;
  int64_t size = 1;
  uint32_t width = 0;  // of an integer or a bool, or of a vector's; else 0
  bool is_signed = false;
  bool is_integral = false;        // it holds an integer, a bool or a pointer
  bool is_too_large = false;       // so its `size` and offsets are wrong
  const Shape* element = nullptr;  // of an array, a vector or a matrix; or what a pointer points to
  std::optional<int64_t> length;   // none if a specialization or the run sets it
  std::vector<Member> members;
  spv::StorageClass storage = spv::StorageClass::Max;  // of a pointer

  // Whether each of its scalars is followed. Otherwise one value tells only whether all lanes have the same.
  bool is_split() const { return is_integral && size <= most_split; }
  uint32_t slots() const { return is_split() ? static_cast<uint32_t>(size) : 1; }
  bool has_elements() const { return element && op != Op::TypePointer; }
  // None if it has no such part.
  std::optional<Member> part(uint64_t index) const;

  static constexpr int64_t most_split = 32;
};

// The shapes of a module's types.
class Shapes {
 public:
  Shapes(const Section& declarations, const Model& model);
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;

  // One scalar of no kind, if the type is not known.
  const Shape& of(Id type) const {
    const Shape* const* found = by_id_.find(type);
    return found ? **found : opaque_;
  }

 private:
  Shape shape_of(const Model& model, Type type) const;

  Shape opaque_;
  std::deque<Shape> shapes_;
  IdMap<const Shape*> by_id_;
};

// "[3].count": the way from `whole` to its part at `offset` that has `size` scalars.
std::string subscript_in(const Model& model, const Shape& whole, int64_t offset, int64_t size);

}  // namespace spvflow::lockstep
