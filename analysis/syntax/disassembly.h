#pragma once

#include "analysis/base/lazy.h"
#include "analysis/ir/binary.h"
#include "analysis/syntax/chunked_text.h"
#include "analysis/syntax/id_table.h"

namespace spvflow {

enum class IdNames : uint8_t { Friendly, Numbers };

// The comments at the top of a disassembly.
std::string header_comments(std::span<const uint32_t, header_words> header);

// The text of a binary. Most binaries have no finding to show, so it is written only when it is first asked for.
//
// With IdNames::Numbers, an assembler turns it back into the same words: what has no spelling is written as raw words.
class Disassembly {
 public:
  // Makes the binary's runs the chunks of `text`, which is empty.
  Disassembly(Binary binary, IdNames names, ChunkedText& text);

  // Gives the chunks their text and their faults. Any thread may call it.
  void write() const { ids(); }
  bool is_written() const { return ids_.is_made(); }
  const IdTable& ids() const {
    return ids_.get([&] { return write_text(); });
  }
  const Binary& binary() const { return binary_; }
  // Where the instruction that is written at this offset starts in the binary. None in the header.
  std::optional<uint32_t> word_at(uint32_t offset) const;

 private:
  IdTable write_text() const;

  Binary binary_;
  IdNames names_;
  ChunkedText& text_;
  Lazy<IdTable> ids_;
};

}  // namespace spvflow
