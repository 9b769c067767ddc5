#pragma once

#include <span>
#include <string>
#include <string_view>

// Each takes any bytes, and throws if the product breaks a promise on them. The unit tests call them too.
namespace spvflow::testing {

// Through the rules, fixes, formatter and some requests. The result must not depend on where chunks are cut.
void exercise_assembly(const std::string& text);
void exercise_listing(const std::string& text);
// The bytes are a module, and the seed of a run of edits. After each, all must equal a fresh open.
void exercise_edits(const std::string& bytes);
// The same frames must come out, whole or byte by byte.
void exercise_framing(const std::string& bytes);

// The requests about a place in a document.
std::span<const std::string_view> document_requests();

}  // namespace spvflow::testing
