// The capabilities for 8- and 16-bit storage let a shader load, store, copy and widen such values, and no more.

#include <unordered_map>

#include "analysis/base/enum_set.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/type_words.h"
#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode storage_only_type{rule::type_mismatch, "storage-only-type"};

// Finds the capability that computing with a type needs, and that the module lacks.
class StorageOnlyTypes {
 public:
  using Lacking = std::optional<spv::Capability>;

  explicit StorageOnlyTypes(const Model& model) : model_(model) {
    using enum spv::Capability;
    const Facts& facts = model.facts();
    constexpr std::array for_8_bits = {StorageBuffer8BitAccess, StoragePushConstant8,
                                       WorkgroupMemoryExplicitLayout8BitAccessKHR};
    constexpr std::array for_16_bits = {StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16,
                                        WorkgroupMemoryExplicitLayout16BitAccessKHR};
    const bool stores_16_bits = facts.capabilities.contains_any(for_16_bits);
    int8_ = facts.capabilities.contains_any(for_8_bits) && !facts.declares(Int8);
    int16_ = stores_16_bits && !facts.declares(Int16);
    float16_ = stores_16_bits && !facts.declares(Float16);
  }

  bool exist() const { return int8_ || int16_ || float16_; }

  Lacking lacking_for(Type type) {
    if (!has_parts(type)) return of_scalars(type);
    // Each type is visited before and after its parts. One that holds itself finds its first entry.
    for (std::vector<std::pair<Type, bool>> stack{{type, false}}; !stack.empty();) {
      const auto [next, parts_done] = stack.back();
      stack.pop_back();
      if (!parts_done && !known_.try_emplace(next.id().value).second) continue;
      if (!parts_done) stack.emplace_back(next, true);
      for (size_t i = 0; i < (next.op() == Op::TypeStruct ? next.member_count() : 1); ++i) {
        const Type part = model_.type(next.id_operand(i));
        if (!parts_done && has_parts(part)) stack.emplace_back(part, false);
        if (!parts_done) continue;
        if (const Lacking found = has_parts(part) ? known_[part.id().value] : of_scalars(part))
          known_[next.id().value] = found;
      }
    }
    return known_[type.id().value];
  }

 private:
  static bool has_parts(Type type) {
    return type.is_array() || is_one_of(type.op(), Op::TypeStruct, Op::TypeMatrix, Op::TypeVectorIdEXT);
  }

  Lacking of_scalars(Type type) const {
    const TypeInfo& info = type.info();
    if (info.scalar == scalar::floats)
      return float16_ && info.width == 16 && !encoding_in(type) ? Lacking(spv::Capability::Float16) : std::nullopt;
    if (int16_ && info.width == 16) return spv::Capability::Int16;
    return int8_ && info.width == 8 ? Lacking(spv::Capability::Int8) : std::nullopt;
  }

  const Model& model_;
  bool int8_ = false;
  bool int16_ = false;
  bool float16_ = false;
  std::unordered_map<uint32_t, Lacking> known_;
};

bool only_moves_its_operands(Inst inst) {
  return is_one_of(inst.op(), Op::Store, Op::CopyObject, Op::FConvert, Op::UConvert, Op::SConvert) ||
         inst.is(trait::annotation | trait::type | trait::setting) ||
         (inst.is(trait::extended) && (inst.set().non_semantic || inst.set().debug_info));
}

// A lone number has an error for its missing capability already.
bool makes_a_new_value(Inst inst, Type type) {
  if (inst.op() == Op::Constant || inst.op() == Op::Undef) return !type.number();
  return inst.is(trait::constant) ||
         is_one_of(inst.op(), Op::ConvertFToU, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertUToF, Op::Bitcast,
                   Op::CompositeConstruct, Op::CompositeConstructReplicateEXT);
}

void report_storage_only(const Context& context, Operand at, Type type, spv::Capability lacking) {
  context
      .report(storage_only_type, at,
              "{} needs the capability {}: without it, {} is only loaded, stored and converted "
              "to another width",
              name_of(at.inst), enumerant_name(lacking), type_in_words(context.model, type.id()))
      .once_for(Cause(lacking))
      .fix(adding(fmt::format("OpCapability {}", enumerant_name(lacking))));
}

void check_storage_only_types(const Context& context) {
  if (!context.facts.shader || !context.facts.is_whole()) return;
  StorageOnlyTypes types(context.model);
  if (!types.exist()) return;
  const auto allows = [&](Operand at, Type type) {
    const StorageOnlyTypes::Lacking lacking = types.lacking_for(type);
    if (lacking) report_storage_only(context, at, type, *lacking);
    return !lacking;
  };
  for (const Inst inst : context.section.code) {
    if (!inst.sound() || only_moves_its_operands(inst)) continue;
    if (const Type type = context.model.type(inst.type());
        makes_a_new_value(inst, type) && !allows(result_type_of(inst), type))
      continue;
    for (const Operand operand : operands_of(inst))
      if (operand.id() && !allows(operand, context.model.type_of(operand.id()))) break;
  }
}

}  // namespace

extern const Topic small_types_topic{.section = {{check_storage_only_types}}};

}  // namespace spvflow
