#include "analysis/source/run_lines.h"

#include "analysis/source/lines.h"

namespace spvflow {

// `spirv-as --target-env vulkan1.1`, or with `=`; perhaps several in a pipe.
void RunLines::read(std::string_view comment) {
  constexpr std::string_view option = "--target-env";
  if (!contains(comment, "RUN:")) return;
  bool runs_validator = false;
  for (std::string_view rest = trimmed(comment); !rest.empty();) {
    const std::string_view word = take_word(rest);
    if (word == "|" || word == "&&" || word.ends_with("spirv-val")) runs_validator = word.ends_with("spirv-val");
    if (!word.starts_with(option)) continue;
    const std::string_view name = word == option ? take_word(rest) : word.substr(option.size() + 1);
    if (std::string_view& known = runs_validator ? validator_ : other_tool_; known.empty()) known = name;
  }
}

void RunLines::apply_to(Origin& origin) const {
  // To the validator, `spv1.6` is only a highest version.
  const bool brings_rules = !validator_.empty() && !validator_.starts_with("spv");
  origin.environment = brings_rules || other_tool_.empty() ? validator_ : other_tool_;
  if (brings_rules) origin.assembled_for = other_tool_;
}

}  // namespace spvflow
