#pragma once

#include <string>
#include <string_view>

// An editor's text need not be Unicode, though JSON's must. What cannot be read gets a stand-in of the same width, so
// that positions still agree.
namespace spvflow::protocol {

// For half a surrogate pair: one unit of UTF-16, and three bytes.
inline constexpr std::string_view half_pair_stand_in = "\xEF\xBF\xBD";
// For a byte that is no part of a character: ASCII's own substitute.
inline constexpr char stray_byte_stand_in = '\x1A';

std::string json_with_stand_ins(std::string_view json);
// Such text must not be sent back in an edit, where it would take the place of the editor's own.
bool has_stand_in(std::string_view text);

}  // namespace spvflow::protocol
