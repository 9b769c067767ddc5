#pragma once

#include <list>

#include "rules/core/finding.h"
#include "rules/core/settings.h"

namespace spvflow {

// What `!` words and OpUnknown mean shows only in the binary. This assembles a module that has some, checks the binary,
// and puts each of its errors on the instruction that gave those words.
void judge_raw_words(const Document& document, const Module& module, const Settings& settings, MinorVersion version,
                     std::list<Finding>& findings);

}  // namespace spvflow
