#include "analysis/model/signature.h"

#include <fmt/format.h>

#include <bit>
#include <cctype>

// NOLINTBEGIN(misc-no-recursion): patterns are only as deep as the .def files nest them
namespace spvflow {
namespace {

using Role = Bindings::Role;

bool bind(const TypePattern& pattern, uint32_t value, Role role, Bindings& bindings) {
  if (pattern.variable == 0) return true;
  const size_t place = pattern.variable - 1U;
  if ((bindings.bound >> place & 1) != 0) return bindings.values[place] == value;
  bindings.bound |= 1U << place;
  bindings.values[place] = value;
  bindings.roles[place] = role;
  return true;
}

[[gnu::always_inline]] inline bool matches_number(const TypePattern& pattern, uint32_t number, Role role,
                                                  Bindings& bindings) {
  if (pattern.form == TypePattern::Form::Number && pattern.number != number) return false;
  if (pattern.form == TypePattern::Form::Either &&
      std::ranges::none_of(pattern.parts(), [&](const TypePattern& part) { return part.number == number; }))
    return false;
  return bind(pattern, number, role, bindings);
}

[[gnu::always_inline]] inline bool matches_plain_scalar(const TypePattern& pattern, const TypeInfo& type, Role role,
                                                        Bindings& bindings) {
  return (pattern.scalars & type.scalar) != 0 &&
         matches_number(pattern.first_part[0], type.width, Role::Width, bindings) &&
         bind(pattern, type.component.value, role, bindings);
}

bool matches_type(const Model& model, const TypePattern& pattern, Type type, Role role, Bindings& bindings);

// Of the scalar itself, or of a vector's component.
bool matches_scalar(const Model& model, const TypePattern& pattern, const TypeInfo& type, Role role,
                    Bindings& bindings) {
  if (pattern.form != TypePattern::Form::Scalar)
    return matches_type(model, pattern, model.type(type.component), role, bindings);
  return matches_plain_scalar(pattern, type, role, bindings);
}

bool matches_declaration(const Model& model, const TypePattern& pattern, Type type, Bindings& bindings) {
  if (static_cast<uint32_t>(type.op()) != pattern.number) return false;
  if (type.op() == Op::TypeStruct && pattern.part_count > 0 && pattern.part_count != type.member_count()) return false;
  for (uint32_t i = 0; i < std::min(pattern.part_count, type.operand_count()); ++i) {
    const TypePattern& part = pattern.first_part[i];
    if (part.form == TypePattern::Form::Any && part.variable == 0) continue;
    const Id id = type.id_operand(i);
    const std::optional<uint64_t> number =
        id ? model.constant(id).bits() : std::optional<uint64_t>(type.number_operand(i));
    const bool is_count = type.op() == Op::TypeVector;
    if (number
            ? !matches_number(part, static_cast<uint32_t>(*number), is_count ? Role::Count : Role::Other, bindings)
            : !matches_type(model, part, model.type(id), type.is_pointer() ? Role::Pointee : Role::Component, bindings))
      return false;
  }
  return true;
}

bool matches_form(const Model& model, const TypePattern& pattern, Type type, Bindings& bindings) {
  const TypeInfo& info = type.info();
  switch (pattern.form) {
    case TypePattern::Form::Either:
      return std::ranges::any_of(pattern.parts(), [&](const TypePattern& part) {
        Bindings tried = bindings;
        if (!matches_type(model, part, type, Role::Type, tried)) return false;
        bindings = tried;
        return true;
      });
    case TypePattern::Form::ScalarOrVector:
      return info.scalar != 0 && matches_scalar(model, pattern.first_part[0], info, Role::Component, bindings) &&
             matches_number(pattern.first_part[1], info.count, Role::Count, bindings);
    case TypePattern::Form::Declared: return matches_declaration(model, pattern, type, bindings);
    default: return true;
  }
}

bool matches_type(const Model& model, const TypePattern& pattern, Type type, Role role, Bindings& bindings) {
  if (!type) return true;
  // What matched a variable once matches it again.
  if (const size_t place = pattern.variable - size_t{1}; pattern.variable != 0 && (bindings.bound >> place & 1) != 0)
    return bindings.values[place] == type.id().value;
  if (pattern.form == TypePattern::Form::Scalar)
    return type.info().component == type.id() && matches_scalar(model, pattern, type.info(), role, bindings);
  return matches_form(model, pattern, type, bindings) && bind(pattern, type.id().value, role, bindings);
}

template <class Describe>
std::string alternatives(const TypePattern& either, std::string_view separator, Describe describe) {
  std::vector<std::string> all;
  for (const TypePattern& part : either.parts()) all.push_back(describe(part));
  if (separator != " or " || all.size() < 3) return fmt::format("{}", fmt::join(all, separator));
  return fmt::format("{} or {}", fmt::join(all.begin(), all.end() - 1, ", "), all.back());
}

// Empty for any number.
std::string number_in_words(const TypePattern& pattern, std::string_view separator) {
  const auto digits = [](const TypePattern& one) { return fmt::to_string(one.number); };
  if (pattern.form == TypePattern::Form::Either) return alternatives(pattern, separator, digits);
  return pattern.form == TypePattern::Form::Number ? digits(pattern) : "";
}

// "32-bit float", with `ending` after each noun.
std::string scalar_noun(const TypePattern& pattern, std::string_view ending) {
  if (pattern.form == TypePattern::Form::Either)
    return alternatives(pattern, " or ", [&](const TypePattern& part) { return scalar_noun(part, ending); });
  if (pattern.form != TypePattern::Form::Scalar) return fmt::format("scalar{}", ending);
  std::string_view noun = "number or bool";
  if (pattern.scalars == scalar::floats) noun = "float";
  if (pattern.scalars == scalar::integers) noun = "integer";
  if (pattern.scalars == scalar::unsigned_integers) noun = "unsigned integer";
  if (pattern.scalars == scalar::bools) noun = "bool";
  if (pattern.scalars == scalar::numbers) noun = "number";
  const std::string width = number_in_words(pattern.first_part[0], "- or ");
  return fmt::format("{}{}{}{}", width, width.empty() ? "" : "-bit ", noun, ending);
}

// "a ray query" for OpTypeRayQueryKHR.
std::string kind_of_type(Op op) {
  std::string_view name = name_of(op).substr(std::string_view("OpType").size());
  while (has(op, trait::vendor_tagged) && std::isupper(static_cast<unsigned char>(name.back())) != 0)
    name.remove_suffix(1);
  std::string words = std::string_view("AEIOU").find(name[0]) == std::string_view::npos ? "a" : "an";
  for (const char c : name)
    words += c >= 'A' && c <= 'Z' ? std::string{' ', static_cast<char>(c | 0x20)} : std::string{c};
  return words;
}

std::string declaration_in_words(const TypePattern& pattern) {
  const auto op = static_cast<Op>(pattern.number);
  const std::span<const TypePattern> parts = pattern.parts();
  if (op == Op::TypeVector) {
    const std::string count = number_in_words(parts[1], " or ");
    return fmt::format("a vector of {}{}{}", count, count.empty() ? "" : " ", scalar_noun(parts[0], "s"));
  }
  if (is_one_of(op, Op::TypeMatrix, Op::TypeArray) && parts[1].form == TypePattern::Form::Number)
    return fmt::format("{} of {} {}, each {}", kind_of_type(op), parts[1].number,
                       op == Op::TypeMatrix ? "columns" : "elements", in_words(parts[0]));
  if (op == Op::TypeVoid) return "void";
  std::string words = kind_of_type(op);
  if (op == Op::TypePipe && parts[0].form != TypePattern::Form::Any) {
    const auto access = [](const TypePattern& one) {
      return std::string(enumerant_name(static_cast<spv::AccessQualifier>(one.number)));
    };
    return fmt::format("a {} pipe", parts[0].form == TypePattern::Form::Either ? alternatives(parts[0], " or ", access)
                                                                               : access(parts[0]));
  }
  if (op != Op::TypePointer) return words;
  if (parts[1].form != TypePattern::Form::Any) words += " to " + in_words(parts[1]);
  const auto storage = [](const TypePattern& one) {
    return std::string(enumerant_name(static_cast<spv::StorageClass>(one.number)));
  };
  if (parts[0].form == TypePattern::Form::Any) return words;
  return fmt::format(
      "{} in {}", words,
      parts[0].form == TypePattern::Form::Either ? alternatives(parts[0], " or ", storage) : storage(parts[0]));
}

// The variables that a pattern mentions, as a type that matches would bind them.
void mark_variables(const TypePattern& pattern, Role role, Bindings& bindings) {
  bind(pattern, 0, role, bindings);
  const bool is_vector =
      pattern.form == TypePattern::Form::ScalarOrVector ||
      (pattern.form == TypePattern::Form::Declared && static_cast<Op>(pattern.number) == Op::TypeVector);
  for (uint32_t i = 0; i < pattern.part_count; ++i) {
    Role inner = i == 0 ? Role::Component : (is_vector ? Role::Count : Role::Other);
    if (pattern.form == TypePattern::Form::Scalar) inner = Role::Width;
    if (pattern.form == TypePattern::Form::Declared && static_cast<Op>(pattern.number) == Op::TypePointer && i == 1)
      inner = Role::Pointee;
    mark_variables(pattern.first_part[i], pattern.form == TypePattern::Form::Either ? role : inner, bindings);
  }
}

}  // namespace

bool Bindings::conflicts_with(const Bindings& other) const {
  for (unsigned rest = shared_with(other); rest != 0; rest &= rest - 1)
    if (const auto place = static_cast<size_t>(std::countr_zero(rest)); values[place] != other.values[place])
      return true;
  return false;
}

bool matches(const Model& model, const TypePattern& pattern, Type type, Bindings& bindings) {
  // Nearly every pattern is one of scalars and vectors, and then needs no recursion.
  if (!type || pattern.form != TypePattern::Form::ScalarOrVector ||
      pattern.first_part[0].form != TypePattern::Form::Scalar)
    return matches_type(model, pattern, type, Role::Type, bindings);
  if (const size_t place = pattern.variable - size_t{1}; pattern.variable != 0 && (bindings.bound >> place & 1) != 0)
    return bindings.values[place] == type.id().value;
  return matches_plain_scalar(pattern.first_part[0], type.info(), Role::Component, bindings) &&
         matches_number(pattern.first_part[1], type.info().count, Role::Count, bindings) &&
         bind(pattern, type.id().value, Role::Type, bindings);
}

std::string in_words(const TypePattern& pattern) {
  switch (pattern.form) {
    case TypePattern::Form::Either: return alternatives(pattern, ", or ", in_words);
    case TypePattern::Form::Scalar: return "a scalar " + scalar_noun(pattern, "");
    case TypePattern::Form::ScalarOrVector: {
      const std::string count = number_in_words(pattern.first_part[1], " or ");
      return fmt::format("a scalar or vector of {}{}", scalar_noun(pattern.first_part[0], "s"),
                         count.empty() ? "" : fmt::format(" with {} components", count));
    }
    case TypePattern::Form::Declared: return declaration_in_words(pattern);
    default: return "any value";
  }
}

std::string scalars_in_words(const TypePattern& pattern) {
  const bool is_made_of_them =
      pattern.form == TypePattern::Form::ScalarOrVector || pattern.form == TypePattern::Form::Declared;
  return scalar_noun(is_made_of_them && pattern.part_count > 0 ? pattern.first_part[0] : pattern, "s");
}

std::string agreement_in_words(const Bindings& one, const Bindings& other) {
  const auto shares = [&](Role role, bool on_both_sides = false) {
    for (unsigned rest = one.shared_with(other); rest != 0; rest &= rest - 1) {
      const auto place = static_cast<size_t>(std::countr_zero(rest));
      if ((one.roles[place] == role ? 1 : 0) + (other.roles[place] == role ? 1 : 0) > (on_both_sides ? 1 : 0))
        return true;
    }
    return false;
  };
  if (shares(Role::Type, true)) return "the same type";
  if (shares(Role::Pointee)) return "the same pointee type";
  if (shares(Role::Other)) return "the same shape";
  if (!shares(Role::Component) && !shares(Role::Width)) return "the same number of components";
  return fmt::format("the same {}{}", shares(Role::Component) ? "component type" : "width",
                     shares(Role::Count) ? " and number of components" : "");
}

std::vector<std::string> describe_signature(const Entry& operation) {
  const Signature* signature = signature_of(operation);
  if (!signature) return {};
  std::vector<std::string> lines;
  std::vector<std::pair<std::string_view, Bindings>> earlier;
  const auto add = [&](std::string_view name, std::string_view as_named_later, const TypePattern& pattern) {
    Bindings own{};
    mark_variables(pattern, Role::Type, own);
    const auto tied =
        std::ranges::find_if(earlier, [&](const auto& other) { return own.shared_with(other.second) != 0; });
    if (tied != earlier.end()) {
      lines.push_back(fmt::format("{}: {}, with {} as {}", name, in_words(pattern),
                                  agreement_in_words(own, tied->second), tied->first));
    } else if (pattern.form != TypePattern::Form::Any) {
      lines.push_back(fmt::format("{}: {}", name, in_words(pattern)));
    }
    earlier.emplace_back(as_named_later, own);
  };
  add("Result", "the result", signature->result);
  const auto operands = operation.operands.subspan(operation.is(trait::has_type) ? 1 : 0);
  for (size_t i = 0; i < operands.size(); ++i)
    if (const TypePattern* pattern = signature->parameter(i)) add(operands[i].name, operands[i].name, *pattern);
  return lines;
}

}  // namespace spvflow
// NOLINTEND(misc-no-recursion)
