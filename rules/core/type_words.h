#pragma once

#include "analysis/model/model.h"

namespace spvflow {

// "%int (32-bit signed integer)".
std::string type_in_words(const Model& model, Id type);
// "member 2", or "member 2 (`color`)" where it has a name.
std::string member_in_words(const Model& model, Id structure, uint32_t member);
// The end of a message about two types whose descriptions are alike: "; they differ in the Length: 2 and 3". Empty if
// their descriptions already tell them apart.
std::string difference_in_words(const Model& model, Id one, Id other);
// What an id with this definition is: "a type", "a label", "the result of an OpLoad".
std::string kind_in_words(Defined definition);
// "A", "A or B", "A, B or C".
std::string either_of(std::span<const std::string_view> names);

}  // namespace spvflow
