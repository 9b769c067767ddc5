#pragma once

#include <functional>

#include "analysis/ir/inst.h"
#include "analysis/syntax/chunk.h"

// The parser knows only the grammar, so it leaves two things pending: a number that takes the form of a type, and the
// name and operands of an extended instruction. They are encoded here, once the module's definitions are known.
namespace spvflow {

// None for an id that has no one definition.
using DefinitionOf = std::function<Inst(Id)>;

// The id that an instruction's encoding rests on: a constant's type, a switch's selector or a set. None for any other.
Id encoding_basis(Inst inst);

// Encodes the chunk, or does so again. It sets the chunk's `encoding_faults` and `bases`. Handles into it stay valid.
void encode_pending(Chunk& chunk, const DefinitionOf& definition_of);

// Whether the id now gives another encoding than it did.
bool is_outdated(const EncodingBasis& basis, const DefinitionOf& definition_of);

}  // namespace spvflow
