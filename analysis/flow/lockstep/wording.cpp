#include "analysis/flow/lockstep/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spvflow::lockstep {
namespace {

constexpr size_t most_spelt_out = 6;

// A long list gives its first few items and its last.
std::string abridged(const std::vector<std::string>& items, size_t leading) {
  if (items.size() <= std::max(most_spelt_out, leading + 1)) return fmt::format("{}", fmt::join(items, ", "));
  return fmt::format("{} … {}", fmt::join(std::span(items).first(leading), ", "), items.back());
}

// Three numbers show even steps. Any others get more, so that the reader does not take them for such.
size_t needed_to_show(std::span<const int64_t> numbers) {
  constexpr size_t for_even_steps = 3;
  constexpr size_t for_others = 8;
  for (size_t i = 2; i < numbers.size(); ++i)
    if (wrapping_difference(numbers[i], numbers[i - 1]) != wrapping_difference(numbers[1], numbers[0]))
      return for_others;
  return for_even_steps;
}

std::vector<int64_t> numbers_in(const Values& values, Value value, LaneSet lanes) {
  std::vector<int64_t> numbers;
  for (Lane lane = 0; lane < values.lanes(); ++lane)
    if (values.bits(lanes)[lane]) numbers.push_back(values.at(value, lane));
  return numbers;
}

std::string describe_numbers(const Shape& shape, std::vector<int64_t> numbers) {
  const bool is_bool = (shape.op == Op::TypeVector ? shape.element->op : shape.op) == Op::TypeBool;
  const auto text = [&](int64_t number) {
    if (is_bool) return std::string(number != 0 ? "true" : "false");
    return shape.is_signed ? std::to_string(number) : std::to_string(zero_extended(number, shape.width));
  };
  // Runs of one number, as in "0 (16 times), 1 (16 times)".
  std::vector<std::pair<int64_t, size_t>> runs;
  for (const int64_t number : numbers)
    runs.empty() || runs.back().first != number ? void(runs.emplace_back(number, 1)) : void(++runs.back().second);
  if (runs.size() == 1) return text(numbers[0]);
  constexpr size_t shortest_counted = 4;
  std::vector<std::string> items;
  if (numbers.size() < shortest_counted * runs.size()) {
    std::ranges::transform(numbers, std::back_inserter(items), text);
    return abridged(items, needed_to_show(numbers));
  }
  numbers.clear();
  for (const auto& [number, count] : runs) {
    numbers.push_back(number);
    items.push_back(count == 1 ? text(number) : fmt::format("{} ({} times)", text(number), count));
  }
  return abridged(items, needed_to_show(numbers));
}

}  // namespace

std::string describe_lanes(const Values& values, LaneSet lanes) {
  if (lanes == LaneSet::All) return fmt::format("all {}", values.lanes());
  std::vector<int64_t> starts;
  std::vector<std::string> items;
  const LaneBits& bits = values.bits(lanes);
  for (Lane lane = 0; lane < values.lanes(); ++lane) {
    if (!bits[lane]) continue;
    const Lane first = lane;
    while (lane + 1 < values.lanes() && bits[lane + 1]) ++lane;
    if (lane == first + 1) lane = first;
    starts.push_back(first);
    items.push_back(first == lane ? std::to_string(lane) : fmt::format("{} to {}", first, lane));
  }
  return fmt::format("{} of {}", items.empty() ? "none" : abridged(items, needed_to_show(starts)), values.lanes());
}

std::string describe_sample(const Values& values, const Sample& sample) {
  std::vector<std::string> components;
  for (const Value& value : sample.first) {
    const bool is_bool =
        sample.shape->op == Op::TypeBool || (sample.shape->element && sample.shape->element->op == Op::TypeBool);
    if (sample.lanes == LaneSet::None || value.form != Value::Form::Number ||
        (values.bits(value.unknown) & values.bits(sample.lanes)).any() || (value.symbol && is_bool))
      return "";
    std::string text = describe_numbers(*sample.shape, numbers_in(values, value, sample.lanes));
    if (value.symbol) text = value.pattern ? text + ", plus a number that all share" : "a number that all share";
    components.push_back(std::move(text));
  }
  if (std::ranges::all_of(sample.first, [](const Value& value) { return value.symbol && !value.pattern; })) return "";
  return components.size() == 1 ? components[0] : fmt::format("({})", fmt::join(components, "; "));
}

std::string describe_place(const Model& model, const Place& place) {
  // A kernel's argument points to the first of many.
  if (place.offset && model.definition(place.variable).op() == Op::FunctionParameter && *place.offset >= 0)
    return fmt::format("{}[{}]{}", model.name(place.variable), *place.offset / place.shape->size,
                       subscript_in(model, *place.shape, *place.offset % place.shape->size, place.size));
  return model.name(place.variable) +
         (place.offset ? subscript_in(model, *place.shape, *place.offset, place.size) : "");
}

std::string describe_assumptions(const Run& run, Assumptions assumptions) {
  std::vector<std::string> parts;
  if (assumptions & assumes::default_size)
    parts.push_back(fmt::format("the default workgroup of {}", run.values.lanes()));
  if (assumptions & assumes::subgroup_size) parts.push_back(fmt::format("subgroups of {}", assumed_subgroup_size));
  return parts.empty() ? "" : fmt::format(", assuming {}", fmt::join(parts, " and "));
}

}  // namespace spvflow::lockstep
