#pragma once

#include "analysis/model/model.h"

namespace spvflow {

// The end of a message about two types whose descriptions are alike: "; they differ in the Length: 2 and 3". Empty if
// their descriptions already tell them apart.
std::string difference_in_words(const Model& model, Id one, Id other);

}  // namespace spvflow
