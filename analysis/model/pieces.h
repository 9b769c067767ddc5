#pragma once

#include "analysis/model/document.h"

// A partial module may be one piece of a whole that a program puts together. Its other pieces, of which some are in the
// same file, may define any id that it does not, and use any that it does.
namespace spvflow {

// Whether it is such a piece.
bool is_joined(const Module& module);

// How many modules of the document are checked only in part: fragments, templates and listings.
size_t count_partly_checked(const Document& document);

// Whether another piece in the file defines or uses this id, given without its `%`.
bool is_named_in_other_piece(const Document& document, const Module& module, std::string_view name);

// Whether these edits of the assembly could break the whole, for all that the file shows.
bool rests_on_missing_text(const Document& document, std::span<const Edit> edits);

}  // namespace spvflow
