#pragma once

#include "rules/core/fixer.h"
#include "rules/engine/fixing.h"
#include "rules/engine/verifier.h"

// The structurizer as a fix, and as a command.
namespace spvflow {

struct Restructuring {
  std::optional<Fix> fix;
  std::string refusal;             // why there is none
  std::vector<std::string> notes;  // what a person should look at
};

enum class Extent : uint8_t { TitleOnly, Verified };

std::map<const Section*, Restructuring> restructure(FixVerifier& verifier, Fixer& fixer,
                                                    std::span<const Section* const> functions, Extent extent);

struct Structurized {
  struct Remark {
    uint32_t offset;  // of the function, in the original file
    std::string text;
    bool is_refusal;
  };

  Fixed fixed;  // counts functions
  std::vector<Remark> remarks;
};

// Structurizes each function that has an error of structure.
Structurized structurize(const Document& document, const Settings& settings);
// Only this one.
Structurized structurize(Linter& linter, const Section& function);

}  // namespace spvflow
