#include "server/host/disassembly.h"

#include "analysis/source/other_contents.h"
#include "server/platform/failure.h"

namespace spvflow {

std::string disassembled(std::string_view file, IdNames names) {
  if (is_foreign_binary(file)) throw Failure(describe_other_binary(file));
  if (!is_spirv_binary(file))
    throw Failure(may_hold_spirv(file)
                      ? "this is assembly text already, not a binary; `spvflow check` reads it as it is"
                      : describe_missing_module(file, ".spv"));
  Source source = read_binary(file, names);
  if (!source.why_unreadable.empty()) throw Failure(source.why_unreadable);
  return std::move(source.assembly).value_or("");
}

}  // namespace spvflow
