#pragma once

#include "analysis/model/model.h"

namespace spvflow {

// "%int (32-bit signed integer)".
std::string type_in_words(const Model& model, Id type);
// What an id with this definition is: "a type", "a label", "the result of an OpLoad".
std::string kind_in_words(Defined definition);
// "A", "A or B", "A, B or C".
std::string either_of(std::span<const std::string_view> names);

}  // namespace spvflow
