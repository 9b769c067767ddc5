#include "server/host/disassembly.h"

#include "analysis/ir/magic.h"
#include "analysis/source/other_contents.h"
#include "analysis/source/source.h"
#include "server/host/hex_stream.h"
#include "server/platform/failure.h"

namespace spvflow {
namespace {

[[noreturn]] void refuse_as_binary(std::string_view file) {
  if (is_foreign_binary(file)) throw Failure(describe_other_binary(file));
  throw Failure(may_hold_spirv(file) ? "this is assembly text already, not a binary; `spvflow check` reads it as it is"
                                     : describe_missing_module(file, ".spv"));
}

}  // namespace

std::string binary_in(std::string file) {
  if (is_spirv_binary(file)) return file;
  std::optional<std::string> spelt = read_hex_stream(file);
  if (!spelt) refuse_as_binary(file);
  return std::move(*spelt);
}

std::string disassembled(std::string_view file, IdNames names) {
  if (!is_spirv_binary(file)) refuse_as_binary(file);
  Binary binary = read_binary(file, built_in_grammar);
  if (!binary.damage.empty()) throw Failure(binary.damage);
  ChunkedText text;
  const Disassembly disassembly(std::move(binary), names, text);
  disassembly.write();
  return text.whole();
}

}  // namespace spvflow
