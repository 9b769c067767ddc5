#include "analysis/model/disassembled_words.h"

#include "analysis/syntax/disassembly.h"

namespace spvflow {

DisassembledWords disassemble_words(std::string_view bytes, const Grammar& grammar) {
  Binary binary = read_binary(bytes, grammar);
  if (!binary.damage.empty()) return {.damage = binary.damage};
  DisassembledWords shown{.offsets = std::vector<uint32_t>(header_words), .version = binary.version()};
  ChunkedText text;
  const Disassembly disassembly(std::move(binary), IdNames::Friendly, text);
  disassembly.write();
  shown.text = text.whole();
  for (size_t i = 0; i < text.count(); ++i) {
    const Chunk& chunk = text.chunk(i);
    for (size_t word = 0; word < chunk.offsets.size(); ++word)
      shown.offsets.push_back(chunk.kinds[word] == WordKind::Continued ? 0 : text.start(i) + chunk.offsets[word]);
  }
  return shown;
}

}  // namespace spvflow
