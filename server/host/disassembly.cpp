#include "server/host/disassembly.h"

#include "server/platform/failure.h"

namespace spvflow {

std::string disassembled(std::string_view file, IdNames names) {
  if (!is_spirv_binary(file))
    throw Failure(may_hold_spirv(file) && !is_foreign_binary(file)
                      ? "this is assembly text already, not a binary; `spvflow check` reads it as it is"
                      : "this is not a SPIR-V binary: it does not start with the magic number");
  Source source = read_binary(file, names);
  if (!source.why_unreadable.empty()) throw Failure(source.why_unreadable);
  return std::move(source.assembly).value_or("");
}

}  // namespace spvflow
