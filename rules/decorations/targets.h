#pragma once

#include "rules/core/context.h"

// What each decoration may be given to.
namespace spvflow {

namespace rule {
extern const Rule bad_decoration;
}

// RoundedDivideSqrtINTEL, which is newer than the headers.
inline constexpr auto rounded_divide_sqrt = static_cast<spv::Capability>(6265);

// What the target has to be; empty if it is, or if anything will do.
std::string_view wanted_decoration_target(const Context& context, spv::Decoration kind, Id id);

bool may_decorate_member(spv::Decoration kind);

// Whether it is written with OpDecorateId.
bool decoration_takes_ids(spv::Decoration kind);

}  // namespace spvflow
