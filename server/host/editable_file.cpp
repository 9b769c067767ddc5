#include "server/host/editable_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/syntax/assembler.h"
#include "server/host/words.h"
#include "server/platform/failure.h"

namespace spvflow {

EditableFile::EditableFile(std::string_view bytes, FileHint hint) : bytes_(bytes) {
  Binary binary = is_spirv_binary(bytes) ? read_binary(bytes, hint.grammar()) : Binary();
  is_disassembled_ = is_spirv_binary(bytes) && binary.damage.empty();
  if (!is_disassembled_) {
    document_.emplace(std::string(bytes), std::move(hint));
    return;
  }
  hint.origin = Origin{.is_binary = true, .assembled_for = fmt::format("spv1.{}", binary.version())};
  ChunkedText text;
  const Disassembly disassembly(std::move(binary), IdNames::Numbers, text);
  disassembly.write();
  document_.emplace(text.whole(), std::move(hint));
}

std::vector<uint32_t> EditableFile::words_of(std::string text) const {
  Assembled made = assemble(document_->hint().grammar(), std::move(text), {newest_version, Numbering::KeepingNumbers});
  if (!made.refusals.empty()) throw Failure("the fixed binary cannot be put together: " + made.refusals[0].message);
  return std::move(made.words);
}

std::string EditableFile::contents_after(Fixed fixed) const {
  if (fixed.edits.empty()) return std::string(bytes_);
  if (!is_disassembled_) return std::move(fixed.text);
  const auto code = [](std::span<const uint32_t> words) { return words.subspan(header_words); };
  const std::vector<uint32_t> old = native_words(bytes_);
  std::vector<uint32_t> words = words_of(std::move(fixed.text));
  // What the edits did not touch is only sure to stay if the text says all that the words do. That text itself may be
  // refused for a fault that the edits have mended.
  const Assembled unedited =
      assemble(document_->hint().grammar(), document_->file().whole(), {newest_version, Numbering::KeepingNumbers});
  if (unedited.refusals.empty() && !std::ranges::equal(code(unedited.words), code(old)))
    throw Failure("this binary has words that assembly cannot keep, so it is not fixed");
  const uint32_t bound = std::max(words[bound_word], old[bound_word]);
  std::copy_n(old.begin(), header_words, words.begin());
  words[bound_word] = bound;
  return bytes_of_words(words, byte_order_of(bytes_));
}

}  // namespace spvflow
