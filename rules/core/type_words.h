#pragma once

#include "analysis/grammar/names.h"
#include "analysis/model/model.h"

namespace spvflow {

// "%int (32-bit signed integer)".
std::string type_in_words(const Model& model, Id type);
// What an id with this definition is: "a type", "a label", "the result of an OpLoad".
std::string kind_in_words(Op op);
// "A", "A or B", "A, B or C".
std::string either_of(std::span<const std::string_view> names);

// The cause of a load or store at odds with its variable, and the echo of what that variable's type alone demands.
inline std::string type_of_variable(const Model& model, Id variable) {
  return "the type of the variable " + model.name(variable);
}

}  // namespace spvflow
