#include "analysis/vulkan/interface.h"

namespace spvflow::vulkan {
namespace {

class InterfaceReader {
 public:
  InterfaceReader(const Reflection& reflection, const Shader& shader)
      : reflection_(reflection), model_(reflection.model), shader_(shader) {}

  Interface read(spv::StorageClass storage) {
    interface_.is_whole = reflection_.declarations.complete;
    std::set<Id> seen;
    for (const Operand listed : shader_.entry.interface()) {
      const Global* global = reflection_.declarations.global(listed.id());
      if (!global) interface_.is_whole = false;
      if (!global || !seen.insert(listed.id()).second) continue;
      const bool passes_through =
          global->storage == spv::StorageClass::Input && decorates(*global, spv::Decoration::PassthroughNV);
      if ((global->storage != storage && !passes_through) || decorates(*global, spv::Decoration::PerTaskNV)) continue;
      if (add_variable(*global)) continue;
      interface_.unplaced.push_back(global);
      interface_.is_whole = false;
    }
    return std::move(interface_);
  }

 private:
  // The variable, or any member of its block.
  bool decorates(const Global& global, spv::Decoration kind) const {
    return model_.has_decoration(global.id(), kind) ||
           has_decoration_anywhere(model_, global.held.without_arrays(), kind);
  }

  std::optional<uint32_t> value_of(const Part& part, spv::Decoration kind) const {
    return part.block ? model_.decoration_value(part.block, kind, part.member)
                      : model_.decoration_value(part.variable->id(), kind);
  }

  // These three are false if some of it has no place.
  bool add_variable(const Global& global) {
    const Type type =
        decorates(global, spv::Decoration::Patch) ? global.held : per_invocation_type(model_, shader_.stage, global);
    location_ = value_of({&global}, spv::Decoration::Location);
    if (type.op() != Op::TypeStruct) return add_part({&global}, type);
    for (uint32_t i = 0; i < type.member_count(); ++i) {
      const Part member{&global, type.id(), i};
      if (const std::optional<uint32_t> own = value_of(member, spv::Decoration::Location)) location_ = *own;
      if (!add_part(member, model_.type(type.member_id(i)))) return false;
    }
    return true;
  }

  bool add_part(const Part& part, Type type) {
    if (const std::optional<uint32_t> built_in = value_of(part, spv::Decoration::BuiltIn)) {
      interface_.built_ins.push_back({part, static_cast<spv::BuiltIn>(*built_in), type});
      return true;
    }
    if (has_decoration_anywhere(model_, type.without_arrays(), spv::Decoration::BuiltIn)) return true;
    if (type.is_array() && has_decoration(model_, part, spv::Decoration::PerViewNV)) type = type.inner();
    return location_ && add_ports(part, type);
  }

  bool add_ports(const Part& part, Type whole) {
    const auto is = [&](spv::Decoration kind) {
      return has_decoration(model_, part, kind) || has_decoration_anywhere(model_, whole.without_arrays(), kind);
    };
    const bool is_patch = is(spv::Decoration::Patch);
    const bool is_per_primitive = is(spv::Decoration::PerPrimitiveEXT);
    const uint64_t component = value_of(part, spv::Decoration::Component).value_or(0);
    // Each type on the way down, with how many of its parts are done.
    for (std::vector<std::pair<Type, uint64_t>> stack{{whole, 0}}; !stack.empty();) {
      if (++steps_ > most_steps) return false;
      const Type type = stack.back().first;
      if (const Footprint run = footprint_of_numbers(type); run.count > 0) {
        interface_.ports.push_back({part, type, *(type.number() ? type : type.inner()).number(),
                                    *location_ * components_a_location + component, run.length, is_patch,
                                    is_per_primitive});
        *location_ += run.step();
        stack.pop_back();
        continue;
      }
      const Amount parts = part_count(type);
      if (parts.certainty == Certainty::Unknown) return false;
      interface_.certainty = std::max(interface_.certainty, parts.certainty);
      if (const uint64_t next = stack.back().second++; next < parts.value) {
        stack.emplace_back(type.op() == Op::TypeStruct ? model_.type(type.member_id(next)) : type.inner(), 0);
      } else {
        stack.pop_back();
      }
    }
    return true;
  }

  Amount part_count(Type type) const {
    if (type.op() == Op::TypeStruct) return {type.member_count()};
    if (type.op() == Op::TypeMatrix) return {type.count()};
    return type.op() == Op::TypeArray ? reflection_.length_of(type) : Amount{0, Certainty::Unknown};
  }

  static constexpr uint64_t most_steps = 4 * most_locations;

  const Reflection& reflection_;
  const Model& model_;
  const Shader& shader_;
  Interface interface_;
  std::optional<uint64_t> location_;  // the next that is free in the variable
  uint64_t steps_ = 0;
};

}  // namespace

Interface interface_of(const Reflection& reflection, const Shader& shader, spv::StorageClass storage) {
  return InterfaceReader(reflection, shader).read(storage);
}

bool has_decoration(const Model& model, const Part& part, spv::Decoration kind) {
  return model.has_decoration(part.variable->id(), kind) ||
         (part.block && model.has_decoration(part.block, kind, part.member));
}

}  // namespace spvflow::vulkan
