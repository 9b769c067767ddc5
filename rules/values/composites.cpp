// Instructions that take values apart, put them together, or pass them on as they are.

#include <set>

#include "analysis/base/enum_set.h"
#include "analysis/base/spelling.h"
#include "rules/core/type_words.h"
#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode composite_without_index{rule::operand_count_mismatch, "no-index"};
const DiagnosticCode composite_index_limit{rule::operand_count_mismatch, "too-many-literal-indexes"};
const DiagnosticCode no_such_part{rule::index_out_of_range, "no-such-part"};
const DiagnosticCode no_such_component{rule::index_out_of_range, "no-such-component"};
const DiagnosticCode vector_component_count{rule::operand_count_mismatch, "components"};
const DiagnosticCode lone_constituent{rule::operand_count_mismatch, "lone-constituent"};
const DiagnosticCode constituent_count{rule::operand_count_mismatch, "constituents"};
const DiagnosticCode selects_composite_early{rule::type_mismatch, "select-of-composite"};

constexpr std::string_view any_composite = "a struct, array, matrix or vector";

// The type of the part that the literals from argument `first` on lead to; none if it is not known.
Id part_indexed(Typing& typing, const Value& composite, uint32_t first) {
  constexpr uint32_t most_indexes = 255;
  if (typing.argument_count() > first + most_indexes)
    typing.refuse(composite_index_limit, typing.operand(first + most_indexes), "{} takes at most {} indexes",
                  typing.operation(), most_indexes);
  if (typing.argument_count() == first)
    typing.refuse(composite_without_index, {}, "{} needs at least one index", typing.operation());
  TypeShape shape = composite;
  for (const Operand index : typing.operands_after(first)) {
    if (!is_fully_known(shape)) return {};
    const Parts parts(typing, shape);
    const uint32_t number = index.number().value_or(0);
    if (!parts.exist && shape.id == composite.id) {
      typing.want(composite, any_composite);
      return {};
    }
    if (!parts.exist || number >= parts.count.value_or(UINT64_MAX)) {
      typing.fail({no_such_part,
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

void check_vector_construct(Typing& typing, const Lanes& wanted) {
  const Value& result = typing.result;
  FixedSize given = 0;
  uint32_t foreign = 0;
  Value first_foreign;
  for (const Operand operand : typing.operands_after(0)) {
    const Value part = typing.value(operand);
    const Lanes lanes(typing, part);
    if (!lanes.element.id) return;
    given = given && lanes.count ? FixedSize(*given + *lanes.count) : std::nullopt;
    if ((lanes.element.id != wanted.element.id || lanes.kind == Lanes::Kind::Matrix) && foreign++ == 0)
      first_foreign = part;
  }
  if (foreign > 1 && foreign == typing.argument_count())
    typing.want(result, fmt::format("a vector of what it is given, and {}", typing.describe(first_foreign)),
                first_foreign.operand.id());
  if (foreign > 0) typing.need_type(first_foreign, wanted.element.id, "the component type of", result.id);
  if (surely_differ(given, wanted.count))
    typing.refuse(vector_component_count, result.operand, "{} is given {}, but its type is {}", typing.subject(),
                  counted(given.value_or(0), "component"), type_in_words(typing.model, result.id));
  if (typing.argument_count() < 2 && result.count > 1 && typing.facts.is_whole() &&
      !typing.facts.declares(spv::Capability::LongVectorEXT))
    typing.refuse(lone_constituent, {}, "a vector is constructed from at least two constituents");
}

void check_construct(Typing& typing) {
  const Lanes lanes(typing, typing.result);
  if (lanes.kind != Lanes::Kind::Vector) return check_constituents(typing);
  if (lanes.element.id) check_vector_construct(typing, lanes);
}

void check_replicate(Typing& typing) {
  const Value& result = typing.result;
  if (!is_fully_known(result)) return;
  if (!Parts(typing, result).exist && result.type.op() != Op::TypeTensorARM) typing.want(result, any_composite);
  const auto [value] = typing.arguments<1>();
  for (size_t i = 0; i < (result.type.op() == Op::TypeStruct ? result.type.member_count() : 1); ++i)
    typing.need_type(value, result.type.id_operand(i), "the type of each part of", result.id);
}

void check_shuffle(Typing& typing) {
  const auto [first, second] = typing.arguments<2>();
  const Lanes left(typing, first);
  const Lanes right(typing, second);
  const Lanes result(typing, typing.result);
  if (!left.element.id || !right.element.id) return;
  if (left.kind != Lanes::Kind::Vector) typing.want(first, "a vector");
  if (right.kind != Lanes::Kind::Vector) typing.want(second, "a vector");
  if (left.element.id != right.element.id)
    typing.want(second, "a vector of " + typing.model.name(left.element.id), first.operand.id());
  // spirv-val counts no vector whose length is an id.
  const uint64_t together = first.count > 0 && second.count > 0 ? uint64_t{first.count} + second.count : UINT64_MAX;
  for (const Operand index : typing.operands_after(2))
    if (const uint32_t number = index.number().value_or(0); number != UINT32_MAX && number >= together)
      typing.fail({no_such_component,
                   index,
                   fmt::format("there is no component {}: {} and {} have {} together", number,
                               typing.name(first.operand), typing.name(second.operand), together),
                   {first.operand.id(), second.operand.id()}});
  const uint32_t count = typing.argument_count() - 2;
  if (!result.element.id || (result.kind == Lanes::Kind::Vector && !surely_differ(result.count, count) &&
                             result.element.id == left.element.id))
    return;
  typing.want(typing.result, fmt::format("a vector of {} {} here", count, typing.model.name(left.element.id)),
              first.operand.id());
  typing.suggest_result(fmt::format("OpTypeVector {} {}", typing.model.name(left.element.id), count));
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
    if (a.type.has_same_parts_as(b.type) || !is_fully_known(a) || !is_fully_known(b) || !seen.insert(pair).second)
      continue;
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

bool can_be_selected(const Typing& typing, Type type) {
  if (type.is_image_or_sampler())
    return typing.facts.bindless_textures || typing.target.options.before_hlsl_legalization || !typing.facts.is_whole();
  return type.info().scalar != 0 || type.is_pointer() ||
         is_one_of(type.op(), Op::TypeVector, Op::TypeVectorIdEXT, Op::TypeMatrix, Op::TypeArray, Op::TypeStruct);
}

void check_select(Typing& typing) {
  constexpr MinorVersion selects_composites = 4;
  const auto [condition, chosen, other] = typing.arguments<3>();
  const Value& result = typing.result;
  const Lanes conditions(typing, condition);
  if (conditions.element.id && conditions.element.scalar != scalar::bools)
    typing.want(condition, TypeForm{scalar::bools}.words());
  if (chosen.id == other.id) typing.need_type(result, chosen.id, "the type of", chosen.operand.id());
  typing.need_type(chosen, result.id, "its result type");
  typing.need_type(other, result.id, "its result type");
  if (!result.id || !condition.id || typing.has_error()) return;
  if (!can_be_selected(typing, result.type)) typing.want(result, "a scalar, a pointer or a composite of fixed size");
  if (conditions.kind == Lanes::Kind::Vector && surely_differ(conditions.count, Lanes(typing, result).count))
    typing.want(condition, "one bool, or one for each component,");
  if (condition.count == 1 && result.count != 1 && Parts(typing, result).exist &&
      typing.target.may_be(before_version(selects_composites)))
    typing.fail(
        {selects_composite_early,
         condition.operand,
         fmt::format("before SPIR-V 1.4 one bool selects only a scalar or a pointer, but {}", typing.describe(result)),
         {result.id},
         before_version(selects_composites)});
}

}  // namespace

void check_constituents(Typing& typing) {
  const Value& result = typing.result;
  if (!result.id || typing.facts.has_long_composites) return;
  // Tensors have a check of their own.
  if (result.type.op() == Op::TypeTensorARM && typing.op != Op::CompositeConstruct) return;
  Parts parts(typing, result);
  if (!parts.exist || (result.type.op() == Op::TypeRuntimeArray && typing.op == Op::CompositeConstruct))
    typing.want(result, any_composite);
  if (result.type.op() == Op::TypeVectorIdEXT) parts.count = size_in(typing.model, result.type, 1);
  if (is_cooperative_matrix(result.type) && typing.argument_count() != 1)
    typing.refuse(constituent_count, result.operand, "{} is given {}, but one value fills a cooperative matrix",
                  typing.subject(), counted(typing.argument_count(), "constituent"));
  // spirv-val counts the elements of a constant only if the length has 32 bits.
  const bool is_counted = !result.type.is_array() || typing.op == Op::CompositeConstruct ||
                          typing.model.type_of(result.type.length_id()).info().width == 32;
  if (parts.exist && parts.count && parts.count != typing.argument_count() && is_counted)
    typing.refuse(constituent_count, result.operand, "{} is given {}, but {} has {}", typing.subject(),
                  counted(typing.argument_count(), "constituent"), typing.model.name(result.id),
                  counted(*parts.count, parts.noun));
  // The length of such an array is not known yet, and spirv-val looks no further.
  if (!parts.count && result.type.is_array() && typing.op == Op::CompositeConstruct) return;
  for (uint32_t i = 0; i < typing.argument_count() && !typing.has_error(); ++i)
    if (const Value part = typing.value(typing.operand(i)); part.id != parts.at(i))
      typing.need_type(
          part, parts.at(i),
          fmt::format("the type of {} of",
                      result.type.op() == Op::TypeStruct ? member_in_words(typing.model, result.id, i) : "this part"),
          result.id);
}

extern const Topic composites_topic{.types = {{{Op::CompositeExtract}, check_extract},
                                              {{Op::CompositeInsert}, check_insert},
                                              {{Op::CompositeConstruct}, check_construct},
                                              {{Op::VectorShuffle}, check_shuffle},
                                              {{Op::CopyObject}, check_copy},
                                              {{Op::CopyLogical}, check_logical_copy},
                                              {{Op::CompositeConstructReplicateEXT, Op::ConstantCompositeReplicateEXT,
                                                Op::SpecConstantCompositeReplicateEXT},
                                               check_replicate},
                                              {{Op::Select}, check_select}}};

}  // namespace spvflow
