#include "analysis/syntax/forms.h"

#include <array>
#include <bit>

namespace spvflow {
namespace {

using Form = uint64_t;

Form mixed(Form form, uint64_t part) { return (std::rotl(form, 29) ^ part) * 0x9E3779B97F4A7C15U; }

class Forms {
 public:
  bool is_repeat(const Instruction& instruction, std::span<const Token> tokens) {
    const Op op = instruction.op;
    if (instruction.damaged || instruction.raw || !has(op, trait::needs_block) || op == Op::FunctionCall ||
        has(op, trait::extended))
      return op == Op::Label && !instruction.damaged && !instruction.raw;
    Form form = mixed(0, static_cast<uint64_t>(op));
    if (op == Op::Branch || op == Op::BranchConditional || op == Op::Switch) return !is_new(form);
    if (has(op, trait::merge))
      return tokens.back().kind == TokenKind::Enumerant && !is_new(mixed(form, tokens.back().value));

    for (const Token& token : tokens.subspan(instruction.has_result ? 1 : 0)) {
      const Computed& recent = recent_[token.value % recent_.size()];
      const bool is_recent = recent.id.value == token.value && token.kind == TokenKind::Id;
      form = mixed(form, is_recent ? ~uint64_t{recent.type.value} : token.value);
    }
    // What may be done through an access chain also depends on where it starts.
    if (has(op, trait::has_type) && op != Op::AccessChain && op != Op::InBoundsAccessChain)
      recent_[tokens[0].value % recent_.size()] = {Id(tokens[0].value), Id(tokens[1].value)};
    return !is_new(form);
  }

 private:
  struct Computed {
    Id id;
    Id type;
  };
  static constexpr int slot_bits = 6;

  // Each slot keeps its last two forms.
  bool is_new(Form form) {
    std::array<Form, 2>& slot = seen_[form >> (64 - slot_bits)];
    if (slot[0] == form || slot[1] == form) return false;
    slot = {form, slot[0]};
    return true;
  }

  std::array<Computed, 64> recent_;
  std::array<std::array<Form, 2>, size_t{1} << slot_bits> seen_{};
};

}  // namespace

std::vector<uint16_t> distinct_instructions(const Chunk& chunk) {
  std::vector<uint16_t> distinct;
  distinct.reserve(32);
  Forms forms;
  const Token* const tokens = chunk.tokens.data();
  const std::span<const Instruction> all = chunk.instructions;
  for (size_t i = 0; i + 1 < all.size(); ++i)
    if (!forms.is_repeat(all[i], {tokens + all[i].first_token, tokens + all[i + 1].first_token}))
      distinct.push_back(static_cast<uint16_t>(i));
  return distinct;
}

}  // namespace spvflow
