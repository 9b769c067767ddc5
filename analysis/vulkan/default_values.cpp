#include "analysis/vulkan/default_values.h"

namespace spvflow::vulkan {
namespace {

// The four offsets of a gather are the longest constant that anything asks for.
constexpr size_t most_scalars = 8;

std::optional<uint64_t> apply_to_two(Op op, uint64_t a, uint64_t b, uint32_t width) {
  const int64_t left = sign_extended(a, width);
  const int64_t right = sign_extended(b, width);
  const auto provided = [](bool is_defined, auto result) {
    return is_defined ? std::optional(static_cast<uint64_t>(result())) : std::nullopt;
  };
  switch (op) {
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::IMul: return a * b;
    case Op::UDiv: return provided(b != 0, [&] { return a / b; });
    case Op::UMod: return provided(b != 0, [&] { return a % b; });
    case Op::SDiv: return provided(right > 0, [&] { return left / right; });
    case Op::SRem:
    case Op::SMod: return provided(left >= 0 && right > 0, [&] { return left % right; });
    case Op::ShiftLeftLogical: return provided(b < 64, [&] { return a << b; });
    case Op::ShiftRightLogical: return provided(b < 64, [&] { return a >> b; });
    case Op::ShiftRightArithmetic: return provided(b < 64, [&] { return left >> b; });
    case Op::LogicalAnd:
    case Op::BitwiseAnd: return a & b;
    case Op::LogicalOr:
    case Op::BitwiseOr: return a | b;
    case Op::BitwiseXor: return a ^ b;
    case Op::LogicalEqual:
    case Op::IEqual: return a == b;
    case Op::LogicalNotEqual:
    case Op::INotEqual: return a != b;
    case Op::ULessThan: return a < b;
    case Op::ULessThanEqual: return a <= b;
    case Op::UGreaterThan: return a > b;
    case Op::UGreaterThanEqual: return a >= b;
    case Op::SLessThan: return left < right;
    case Op::SLessThanEqual: return left <= right;
    case Op::SGreaterThan: return left > right;
    case Op::SGreaterThanEqual: return left >= right;
    default: return std::nullopt;
  }
}

}  // namespace

DefaultValues::DefaultValues(const Model& model, const Section& declarations) : model_(model) {
  for (const Inst inst : declarations.code)
    if (inst.is(trait::constant) && model.constant(inst.result()))
      if (std::vector<Amount> value = evaluate(inst); !value.empty()) values_[inst.result().value] = std::move(value);
}

std::span<const Amount> DefaultValues::scalars(Id constant) const {
  const auto found = values_.find(constant.value);
  return found == values_.end() ? std::span<const Amount>() : found->second;
}

Amount DefaultValues::of(Id constant) const {
  const std::span<const Amount> value = scalars(constant);
  return value.size() == 1 ? value[0] : Amount{1, Certainty::Unknown};
}

Amount DefaultValues::of(Operand operand) const {
  return operand.id() ? of(operand.id()) : Amount{operand.number().value_or(0)};
}

std::vector<Amount> DefaultValues::evaluate(Inst inst) const {
  const Type type = model_.type(inst.type());
  // Nothing can set a specialization constant that has no SpecId.
  const Certainty settable =
      model_.has_decoration(inst.result(), spv::Decoration::SpecId) ? Certainty::Default : Certainty::Fixed;
  switch (inst.op()) {
    case Op::ConstantTrue:
    case Op::SpecConstantTrue: return {{1, settable}};
    case Op::ConstantFalse:
    case Op::SpecConstantFalse: return {{0, settable}};
    case Op::ConstantNull: return std::vector<Amount>(std::min<size_t>(type.info().count, most_scalars));
    case Op::Constant:
    case Op::SpecConstant: {
      const std::optional<uint64_t> bits =
          type.number() ? literal_bits(NumberConstant{inst}.literal(), *type.number()) : std::nullopt;
      return bits ? std::vector<Amount>{{*bits, settable}} : std::vector<Amount>();
    }
    case Op::ConstantComposite:
    case Op::SpecConstantComposite: {
      std::vector<Amount> all;
      for (const Id part : inst.operand_ids()) {
        const std::span<const Amount> own = scalars(part);
        if (own.empty() || all.size() + own.size() > most_scalars) return {};
        all.insert(all.end(), own.begin(), own.end());
      }
      return all;
    }
    case Op::SpecConstantOp: {
      const std::optional<uint64_t> bits = type.is_integer() || type.is_bool() ? compute(inst) : std::nullopt;
      if (!bits) return {};
      Amount result{*bits & UINT64_MAX >> (64 - std::clamp(type.info().width, 1U, 64U))};
      for (const Id id : inst.operand_ids())
        for (const Amount& part : scalars(id)) result.certainty = std::max(result.certainty, part.certainty);
      return {result};
    }
    default: return {};
  }
}

std::optional<uint64_t> DefaultValues::compute(Inst operation) const {
  constexpr uint32_t first = 2;
  const auto op = static_cast<Op>(operation.number(1).value_or(0));
  const Type operand_type = model_.type_of(operation.id(first));
  if (op == Op::CompositeExtract) {
    const std::span<const Amount> vector = scalars(operation.id(first));
    const uint32_t index = operation.number(first + 1).value_or(UINT32_MAX);
    return operand_type.op() == Op::TypeVector && index < vector.size() ? std::optional(vector[index].value)
                                                                        : std::nullopt;
  }
  std::vector<uint64_t> given;
  for (const Operand operand : operands_from(operation, first)) {
    if (scalars(operand.id()).size() != 1) return std::nullopt;
    given.push_back(of(operand.id()).value);
  }
  if (given.size() == 3 && op == Op::Select) return given[0] != 0 ? given[1] : given[2];
  if (given.size() == 2) return apply_to_two(op, given[0], given[1], operand_type.info().width);
  if (given.size() != 1) return std::nullopt;
  switch (op) {
    case Op::UConvert: return given[0];
    case Op::SConvert: return static_cast<uint64_t>(sign_extended(given[0], operand_type.info().width));
    case Op::SNegate: return 0 - given[0];
    case Op::Not:
    case Op::LogicalNot: return ~given[0];
    default: return std::nullopt;
  }
}

}  // namespace spvflow::vulkan
