#include "analysis/source/friendly_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

// Names are built from names, and repeated at each use, so without a limit a small binary could fill the memory.
constexpr size_t longest_name = 512;

// GLSL's name for the built-ins of its first versions, OpenCL's for its own, and none for the rest.
std::string built_in_name(const DecodedOperand& built_in) {
  constexpr uint32_t first_of_opencl = 30;
  constexpr uint32_t last_of_opencl = 41;
  constexpr uint32_t instance_index = 43;
  std::string name = built_in.text;
  if (built_in.kind != DecodedOperand::Kind::Text) return "";
  if (built_in.word >= first_of_opencl && built_in.word <= last_of_opencl) return name;
  if (name.starts_with("Subgroup") && contains(name, "Mask")) return name.ends_with("KHR") ? name : name + "KHR";
  if (built_in.word > instance_index && name != "BaseInstance") return "";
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

std::string float_name(uint32_t width, std::string_view encoding) {
  if (encoding == "BFloat16KHR") return "bfloat16";
  if (encoding == "Float8E4M3EXT") return "fp8e4m3";
  if (encoding == "Float8E5M2EXT") return "fp8e5m2";
  if (width == 16) return "half";
  if (width == 32) return "float";
  return width == 64 ? "double" : fmt::format("fp{}", width);
}

}  // namespace

std::string FriendlyNames::operator[](uint32_t id) const {
  return given(id).empty() ? fmt::to_string(id) : std::string(given(id));
}

void FriendlyNames::learn(const Decoded& instruction) {
  const auto& operands = instruction.operands;
  if (instruction.op == Op::Name && operands.size() == 2 && operands[1].kind == DecodedOperand::Kind::String) {
    claim(operands[0].word, operands[1].text.empty() ? "_" : operands[1].text);
  } else if (instruction.op == Op::Decorate && operands.size() == 3 && operands[1].text == "BuiltIn") {
    claim(operands[0].word, built_in_name(operands[2]));
  } else if (instruction.result && has(instruction.op, trait::type | trait::constant)) {
    claim(*instruction.result, describe(instruction));
  }
}

std::string FriendlyNames::describe(const Decoded& instruction) const {
  static const DecodedOperand absent{};
  const auto operand = [&](size_t i) { return i < instruction.operands.size() ? instruction.operands[i] : absent; };
  const auto name = [&](size_t i) { return (*this)[operand(i).word]; };
  switch (instruction.op) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt: return integer_name(operand(0).word, operand(1).word != 0);
    case Op::TypeFloat: return float_name(operand(0).word, operand(1).text);
    case Op::TypeVector: return "v" + operand(1).text + name(0);
    case Op::TypeMatrix: return "mat" + operand(1).text + name(0);
    case Op::TypeArray: return "_arr_" + name(0) + "_" + name(1);
    case Op::TypeRuntimeArray: return "_runtimearr_" + name(0);
    case Op::TypePointer: return "_ptr_" + operand(0).text + "_" + name(1);
    case Op::TypeStruct: return fmt::format("_struct_{}", instruction.result.value_or(0));
    case Op::TypeOpaque: return "Opaque_" + operand(0).text;
    case Op::TypePipe: return "Pipe" + operand(0).text;
    case Op::TypeEvent:
    case Op::TypeDeviceEvent:
    case Op::TypeReserveId:
    case Op::TypeQueue:
    case Op::TypePipeStorage:
    case Op::TypeNamedBarrier: return std::string(name_of(instruction.op).substr(std::string_view("OpType").size()));
    case Op::ConstantTrue: return "true";
    case Op::ConstantFalse: return "false";
    case Op::Constant: {
      std::string value = operand(1).text;
      std::ranges::replace(value, '-', 'n');
      return name(0) + "_" + value;
    }
    default:
      if (name_of(instruction.op) == "OpTypeNodePayloadArrayAMDX") return "_payloadarr_" + name(0);
      return name_of(instruction.op) == "OpTypeUntypedPointerKHR" ? "_ptr_" + operand(0).text : "";
  }
}

void FriendlyNames::claim(uint32_t id, std::string wanted) {
  if (wanted.empty() || wanted.size() > longest_name || !given(id).empty()) return;
  std::ranges::replace_if(wanted, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  // A plain number is the name of the id that has it.
  if (wanted.find_first_not_of("0123456789") == std::string::npos && wanted != fmt::to_string(id))
    taken_.try_emplace(wanted);
  std::string name = wanted;
  while (!taken_.try_emplace(name).second) name = fmt::format("{}_{}", wanted, taken_[wanted]++);
  places_[id] = static_cast<uint32_t>(names_.size());
  names_.push_back(std::move(name));
}

}  // namespace spvflow
