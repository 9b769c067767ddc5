#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace spvflow {

// As LSP sends it: line and column from the token before, length, type and modifiers.
using SemanticToken = std::array<uint32_t, 5>;

// A document's tokens as the client last got them.
struct SentTokens {
  uint64_t result_id = 0;
  std::vector<SemanticToken> tokens;
};

// Counts tokens of the old list.
struct TokenEdit {
  size_t start;
  size_t removed;
  std::span<const SemanticToken> added;
};

// In order. They are small where tokens came or went in one place, however many changed colour elsewhere.
std::vector<TokenEdit> token_edits(std::span<const SemanticToken> before, std::span<const SemanticToken> after);

}  // namespace spvflow
