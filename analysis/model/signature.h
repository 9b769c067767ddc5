#pragma once

#include "analysis/model/model.h"

// Holding types to the patterns of an instruction's signature.
namespace spvflow {

// What the variables of one pattern stand for in one type.
struct Bindings {
  enum class Role : uint8_t { Type, Component, Pointee, Width, Count, Other };
  using Variables = uint8_t;  // a bit for each

  Variables bound = 0;
  std::array<uint32_t, TypePattern::most_variables> values;
  std::array<Role, TypePattern::most_variables> roles;

  Variables shared_with(const Bindings& other) const { return bound & other.bound; }
  bool conflicts_with(const Bindings& other) const;
};

// A part of the type that is not known matches anything, and binds nothing.
bool matches(const Model& model, const TypePattern& pattern, Type type, Bindings& bindings);

// "a scalar or vector of floats".
std::string in_words(const TypePattern& pattern);
// "floats": the scalars that it is made of.
std::string scalars_in_words(const TypePattern& pattern);
// What two types must have in common, from the variables that they share: "the same number of components".
std::string agreement_in_words(const Bindings& one, const Bindings& other);

// What an instruction gives and takes, a line for each, under the grammar's names for its operands.
std::vector<std::string> describe_signature(const Entry& operation);

}  // namespace spvflow
