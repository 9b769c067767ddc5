#include "analysis/syntax/friendly_names.h"

#include <fmt/format.h>

#include <functional>

#include "analysis/ir/views.h"
#include "analysis/syntax/id_table.h"

namespace spvflow {
namespace {

// Names are built from names, and repeated at each use, so without a limit a small binary could fill the memory.
constexpr size_t longest_name = 512;

// GLSL's name for the built-ins of its first versions, OpenCL's for its own, and none for the rest.
std::string built_in_name(spv::BuiltIn built_in, std::string name) {
  using enum spv::BuiltIn;
  if (name.empty() || (built_in >= WorkDim && built_in <= SubgroupLocalInvocationId)) return name;
  if (built_in >= SubgroupEqMask && built_in <= SubgroupLtMask) return name.ends_with("KHR") ? name : name + "KHR";
  if (built_in > InstanceIndex && built_in != BaseInstance) return "";
  if (name.ends_with("Id")) name.back() = 'D';
  if (const size_t at = name.find("Workgroup"); at != std::string::npos) name.replace(at, 5, "WorkG");
  return "gl_" + name;
}

std::string integer_name(uint32_t width, bool is_signed) {
  constexpr std::array<std::pair<uint32_t, std::string_view>, 4> usual = {
      {{8, "char"}, {16, "short"}, {32, "int"}, {64, "long"}}};
  for (const auto& [bits, name] : usual)
    if (bits == width) return fmt::format("{}{}", is_signed ? "" : "u", name);
  return fmt::format("{}{}", is_signed ? 'i' : 'u', width);
}

// `encoding` is as it is spelt, or empty. One without a short name counts as none.
std::string float_name(uint32_t width, std::string_view encoding) {
  constexpr auto short_names =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"BFloat16KHR", "bfloat16"},
                                                                    {"Float8E4M3EXT", "fp8e4m3"},
                                                                    {"Float8E5M2EXT", "fp8e5m2"},
                                                                    {"Float8UnsignedE8M0EXT", "fp8e8m0"},
                                                                    {"Float6E2M3EXT", "fp6e2m3"},
                                                                    {"Float6E3M2EXT", "fp6e3m2"},
                                                                    {"Float4E2M1EXT", "fp4e2m1"},
                                                                    {"MXInt8EXT", "mxint8"}});
  for (const auto& [spelling, name] : short_names)
    if (spelling == encoding) return std::string(name);
  if (width == 16) return "half";
  if (width == 32) return "float";
  return width == 64 ? "double" : fmt::format("fp{}", width);
}

}  // namespace

void FriendlyNames::learn(Inst inst) {
  const Decorate decorate{inst};
  if (inst.op() == Op::Name && inst.operand_count() == 2 && inst.kind(1) == WordKind::String) {
    const std::string name = inst.string(1);
    claim(inst.id(0), name.empty() ? "_" : name);
  } else if (inst.op() == Op::Decorate && inst.operand_count() == 3 && decorate.kind() == spv::Decoration::BuiltIn) {
    const Operand built_in = decorate.argument(0);
    claim(inst.id(0), built_in_name(built_in.as<spv::BuiltIn>().value_or(spv::BuiltIn::Max), speller_.spell(built_in)));
  } else if (inst.result() && inst.is(trait::type | trait::constant)) {
    claim(inst.result(), describe(inst));
  }
}

std::string FriendlyNames::describe(Inst inst) const {
  const auto text = [&](uint32_t position) { return speller_.spell({inst, position}); };
  const auto number = [&](uint32_t position) { return inst.number(position).value_or(0); };
  const auto name = [&](uint32_t position) {
    const Id id = inst.id(position);
    return id && !given(id).empty() ? std::string(given(id)) : fmt::to_string(id ? binary_.number_of(id) : 0);
  };
  switch (inst.op()) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt: return integer_name(number(0), number(1) != 0);
    case Op::TypeFloat: return float_name(number(0), text(1));
    case Op::TypeVector: return "v" + text(1) + name(0);
    case Op::TypeMatrix: return "mat" + text(1) + name(0);
    case Op::TypeArray: return "_arr_" + name(0) + "_" + name(1);
    case Op::TypeRuntimeArray: return "_runtimearr_" + name(0);
    case Op::TypeNodePayloadArrayAMDX: return "_payloadarr_" + name(0);
    case Op::TypePointer: return "_ptr_" + text(0) + "_" + name(1);
    case Op::TypeUntypedPointerKHR: return "_ptr_" + text(0);
    case Op::TypeStruct: return fmt::format("_struct_{}", binary_.number_of(inst.result()));
    case Op::TypeOpaque: return "Opaque_" + text(0);
    case Op::TypePipe: return "Pipe" + text(0);
    case Op::TypeEvent:
    case Op::TypeDeviceEvent:
    case Op::TypeReserveId:
    case Op::TypeQueue:
    case Op::TypePipeStorage:
    case Op::TypeNamedBarrier: return std::string(name_of(inst).substr(std::string_view("OpType").size()));
    case Op::ConstantTrue: return "true";
    case Op::ConstantFalse: return "false";
    case Op::Constant: {
      std::string value = text(1).empty() ? fmt::to_string(number(1)) : text(1);
      std::ranges::replace(value, '-', 'n');
      return name(0) + "_" + value;
    }
    default: return "";
  }
}

void FriendlyNames::claim(Id id, std::string wanted) {
  if (wanted.empty() || wanted.size() > longest_name || !given(id).empty()) return;
  std::ranges::replace_if(wanted, std::not_fn(is_id_character), '_');
  // A plain number is the name of the id that has it.
  if (wanted.find_first_not_of("0123456789") == std::string::npos && wanted != fmt::to_string(binary_.number_of(id)))
    taken_.try_emplace(wanted);
  std::string name = wanted;
  while (!taken_.try_emplace(name).second) name = fmt::format("{}_{}", wanted, taken_[wanted]++);
  places_[id] = static_cast<uint32_t>(names_.size());
  names_.push_back(std::move(name));
}

}  // namespace spvflow
