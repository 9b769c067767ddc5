#pragma once

#include "analysis/model/model.h"
#include "analysis/model/stages.h"

namespace spvflow::lockstep {

// An entry point, and the workgroup that it is started with.
struct Launch {
  enum class Size : uint8_t {
    Fixed,
    Default,  // a specialization can change it
    Unknown,
  };
  struct Specialization {
    uint32_t spec_id;
    uint32_t value;
  };

  Id function;
  Stages stage = 0;
  Size known = Size::Unknown;
  std::array<uint32_t, 3> size{};               // 0 along an axis where it is not known
  std::array<uint32_t, 3> fixed_size{};         // likewise, and 0 too where a specialization can change it
  std::vector<Specialization> specializations;  // those that give a default size

  bool has_workgroups() const { return (stage & (stage::workgroups | stage::kernel)) != 0; }
  // With nothing assumed of its workgroup or its subgroups.
  Launch of_any_size() const { return {function, stage, Size::Unknown, fixed_size, fixed_size}; }
  // It saturates.
  uint32_t invocations() const;
};

// Of every entry point, in text order.
std::vector<Launch> launches_in(const Section& declarations, const Model& model);
// Whether any has workgroups. It reads no further than the entry points.
bool declares_workgroups(const Module& module);

}  // namespace spvflow::lockstep
