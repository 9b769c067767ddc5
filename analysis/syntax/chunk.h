#pragma once

#include <memory>
#include <string>

#include "analysis/ir/code.h"

namespace spvflow {

class Disassembly;

// An instruction's first word has 26 bits, and each word takes a few bytes.
inline constexpr size_t max_document_size = size_t{256} << 20;

enum class FaultKind : uint8_t {
  NotAnInstruction,
  UnknownOpcode,
  UnknownEnumerant,
  UnknownExtendedInstruction,
  MissingOperand,
  ExtraOperand,
  MalformedOperand,
  BadLiteral,
  UnclosedString,
  MissingResult,
  UnexpectedResult,
  TooLong,
  // Only the assembler finds these two.
  Redefinition,
  WrongVersion,
};

struct SyntaxFault {
  FaultKind kind;
  uint32_t instruction;
  uint32_t begin;
  uint32_t end;
  std::string message;
  std::string replacement;  // what was probably meant, or empty
};

// What a chunk's pending operands were encoded by. See encoder.h.
struct EncodingBasis {
  Id id;
  uint64_t form;

  auto operator<=>(const EncodingBasis&) const = default;
};

// The code of a few hundred instructions, with its text. Offsets are relative to `text`.
struct Chunk : Code {
  Chunk() = default;
  explicit Chunk(Code code) : Code(std::move(code)) {}

  // A binary has no text until some is to be shown. Ask for it with `chunk_with_text`, or Document::text.
  const Disassembly* disassembly = nullptr;
  std::shared_ptr<const std::string> storage;
  std::string_view text;
  std::vector<uint32_t> offsets;  // where each word is written

  std::vector<SyntaxFault> faults;
  std::vector<SyntaxFault> encoding_faults;
  std::vector<EncodingBasis> bases;
  std::vector<uint32_t> comments;  // those that speak to tools: `; Version:`, `; Bound:`, `; spvflow:`
  uint32_t lookahead = 0;          // how far past its end the parser read; an edit there parses it again
  bool starts_module = false;
  bool precedes_module = false;

  uint32_t offset_in_section = 0;
  mutable std::vector<uint32_t> line_starts;  // after each line break; filled when a position is first asked for
};

// All the code of a document lies in chunks.
inline const Chunk& chunk_of(const Code& code) { return static_cast<const Chunk&>(code); }

}  // namespace spvflow
