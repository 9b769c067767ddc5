// Instructions that take values apart, put them together, or pass them on as they are.

#include <set>

#include "analysis/base/spelling.h"
#include "rules/core/type_words.h"
#include "rules/types/shared.h"

namespace spvflow {
namespace {

// The type of the part that the literals from argument `first` on lead to; none if it is not known.
Id part_indexed(Typing& typing, const Value& composite, uint32_t first) {
  if (typing.argument_count() == first)
    typing.refuse(rule::operand_count_mismatch, {}, "{} needs at least one index", typing.operation());
  TypeShape shape = composite;
  for (const Operand index : typing.operands_after(first)) {
    if (!shape.modelled) return {};
    const Parts parts(typing, shape);
    const uint32_t number = index.number().value_or(0);
    if (!parts.exist && shape.id == composite.id) {
      typing.want(composite, "a struct, array, matrix or vector");
      return {};
    }
    if (!parts.exist || number >= parts.count.value_or(UINT64_MAX)) {
      typing.fail({rule::index_out_of_range,
                   index,
                   fmt::format("index {} leads into {}, which has {}", number, type_in_words(typing.model, shape.id),
                               parts.exist ? counted(parts.count.value_or(0), parts.noun) : "no parts"),
                   {composite.operand.id(), shape.id}});
      return {};
    }
    shape = typing.shape(parts.at(number));
  }
  return shape.id;
}

void check_extract(Typing& typing) {
  const auto [composite] = typing.arguments<1>();
  typing.need_type(typing.result, part_indexed(typing, composite, 1), "the type of this part of",
                   composite.operand.id());
}

void check_insert(Typing& typing) {
  const auto [object, composite] = typing.arguments<2>();
  typing.need_type(object, part_indexed(typing, composite, 2), "the type of this part of", composite.operand.id());
  typing.need_type(typing.result, composite.id, "the type of", composite.operand.id());
}

void check_vector_construct(Typing& typing) {
  const Value& result = typing.result;
  uint64_t given = 0;
  uint32_t foreign = 0;
  Value first_foreign;
  for (const Operand operand : typing.operands_after(0)) {
    const Value part = typing.value(operand);
    if (!part.modelled) return;
    given += part.count;
    if (part.component != result.component && foreign++ == 0) first_foreign = part;
  }
  if (foreign > 1 && foreign == typing.argument_count())
    typing.want(result, fmt::format("a vector of what it is given, and {}", typing.describe(first_foreign)),
                first_foreign.operand.id());
  if (foreign > 0) typing.need_type(first_foreign, result.component, "the component type of", result.id);
  if (given != result.count)
    typing.fail({rule::operand_count_mismatch, result.operand,
                 fmt::format("{} is given {}, but its type is {}", typing.subject(), counted(given, "component"),
                             type_in_words(typing.model, result.id))});
  if (typing.argument_count() < 2)
    typing.refuse(rule::operand_count_mismatch, {}, "a vector is constructed from at least two constituents");
}

void check_construct(Typing& typing) {
  (typing.result.count > 1 ? check_vector_construct : check_constituents)(typing);
}

void check_shuffle(Typing& typing) {
  constexpr TypeForm vectors{scalar::all, TypeForm::any_vector};
  const auto [first, second] = typing.arguments<2>();
  if (!typing.need(first, vectors) || !typing.need(second, vectors)) return;
  if (first.component != second.component)
    typing.want(second, "a vector of " + typing.model.name(first.component), first.operand.id());
  for (const Operand index : typing.operands_after(2))
    if (const uint32_t number = index.number().value_or(0);
        number != UINT32_MAX && number >= uint64_t{first.count} + second.count)
      typing.fail({rule::index_out_of_range,
                   index,
                   fmt::format("there is no component {}: {} and {} have {} together", number,
                               typing.name(first.operand), typing.name(second.operand), first.count + second.count),
                   {first.operand.id(), second.operand.id()}});
  const uint32_t count = typing.argument_count() - 2;
  if (!typing.result.modelled ||
      (typing.result.count == count && count > 1 && typing.result.component == first.component))
    return;
  typing.want(typing.result, fmt::format("a vector of {} {} here", count, typing.model.name(first.component)),
              first.operand.id());
  typing.suggest_result(fmt::format("OpTypeVector {} {}", typing.model.name(first.component), count));
}

void check_copy(Typing& typing) {
  const auto [original] = typing.arguments<1>();
  if (original.type.is_void()) typing.want(original, "a value");
  typing.need_type(typing.result, original.id, "the type of", original.operand.id());
}

// Whether they surely differ in more than their decorations.
bool differ_logically(Typing& typing, Id left, Id right) {
  std::set<std::pair<Id, Id>> seen;
  for (std::vector<std::pair<Id, Id>> queue{{left, right}}; !queue.empty();) {
    const auto pair = queue.back();
    queue.pop_back();
    const TypeShape a = typing.shape(pair.first);
    const TypeShape b = typing.shape(pair.second);
    if (a.id == b.id || !a.modelled || !b.modelled || !seen.insert(pair).second) continue;
    const Op op = a.type.op();
    if (op != b.type.op() || (op != Op::TypeStruct && op != Op::TypeArray)) return true;
    const Parts of_a(typing, a);
    const Parts of_b(typing, b);
    if (of_a.count && of_b.count && of_a.count != of_b.count) return true;
    for (size_t i = 0; i < (op == Op::TypeStruct ? a.type.member_count() : 1); ++i)
      queue.emplace_back(of_a.at(i), of_b.at(i));
  }
  return false;
}

void check_logical_copy(Typing& typing) {
  const auto [original] = typing.arguments<1>();
  if (original.id && (original.id == typing.result.id || differ_logically(typing, original.id, typing.result.id)))
    typing.want(typing.result,
                fmt::format("another type with the same parts as {}", type_in_words(typing.model, original.id)),
                original.operand.id());
}

void check_select(Typing& typing) {
  constexpr MinorVersion selects_composites = 4;
  const auto [condition, chosen, other] = typing.arguments<3>();
  const Value& result = typing.result;
  typing.need(condition, {scalar::bools});
  if (chosen.id == other.id) typing.need_type(result, chosen.id, "the type of", chosen.operand.id());
  typing.need_type(chosen, result.id, "its result type");
  typing.need_type(other, result.id, "its result type");
  check_varying_pointer(typing, chosen);
  if (!result.modelled || !condition.modelled || typing.has_error()) return;
  if (condition.count > 1 && condition.count != result.count)
    typing.want(condition, "one bool, or one for each component,");
  if (condition.count == 1 && result.count != 1 && Parts(typing, result).exist &&
      typing.target.may_be(before_version(selects_composites)))
    typing.fail(
        {rule::type_mismatch,
         condition.operand,
         fmt::format("before SPIR-V 1.4 one bool selects only a scalar or a pointer, but {}", typing.describe(result)),
         {result.id},
         before_version(selects_composites)});
}

void check_bitcast(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  const Value& result = typing.result;
  if (!source.modelled || !result.modelled) return;
  for (const Value& side : {source, result})
    if (!side.type.is_pointer() && (side.scalar & scalar::numbers) == 0)
      typing.want(side, "a number, a vector of numbers or a pointer");
  if (source.count > 0 && result.count > 0 && source.count * source.width != result.count * result.width)
    typing.want(result, fmt::format("the {} bits of {}", source.count * source.width, typing.name(source.operand)),
                source.operand.id());
}

void check_pair_result(Typing& typing) {
  const auto [left, right] = typing.arguments<2>();
  const Value& result = typing.result;
  const TypeForm form{typing.op == Op::SMulExtended ? scalar::integers : scalar::unsigned_integers};
  if (!typing.need(left, form) || !typing.need_type(right, left.id, "the type of", left.operand.id()) ||
      !result.modelled)
    return;
  if (result.type.op() != Op::TypeStruct || result.type.member_count() != 2 || result.type.member_id(0) != left.id ||
      result.type.member_id(1) != left.id)
    typing.want(result, "a struct of two " + typing.model.name(left.id), left.operand.id());
}

}  // namespace

void check_constituents(Typing& typing) {
  const Value& result = typing.result;
  if (!result.modelled || typing.facts.has_long_composites) return;
  const Parts parts(typing, result);
  if (!parts.exist) typing.want(result, "a struct, array, matrix or vector");
  if (parts.exist && parts.count && parts.count != typing.argument_count())
    typing.fail(
        {rule::operand_count_mismatch, result.operand,
         fmt::format("{} is given {}, but {} has {}", typing.subject(), counted(typing.argument_count(), "constituent"),
                     typing.model.name(result.id), counted(*parts.count, parts.noun))});
  // The length of such an array is not known yet, and spirv-val looks no further.
  if (!parts.count && result.type.op() == Op::TypeArray) return;
  for (uint32_t i = 0; i < typing.argument_count() && !typing.has_error(); ++i)
    typing.need_type(typing.value(typing.operand(i)), parts.at(i), "the type of this part of", result.id);
}

extern const Topic composites_topic{
    .types = {{{Op::CompositeExtract}, check_extract},
              {{Op::CompositeInsert}, check_insert},
              {{Op::CompositeConstruct}, check_construct},
              {{Op::VectorShuffle}, check_shuffle},
              {{Op::CopyObject}, check_copy},
              {{Op::CopyLogical}, check_logical_copy},
              {{Op::Select}, check_select},
              {{Op::Bitcast}, check_bitcast},
              {{Op::IAddCarry, Op::ISubBorrow, Op::UMulExtended, Op::SMulExtended}, check_pair_result}}};

}  // namespace spvflow
