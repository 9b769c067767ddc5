#include "analysis/source/source.h"

#include <algorithm>

#include "analysis/base/characters.h"
#include "analysis/source/listing.h"

namespace spvflow {
namespace {

constexpr std::string_view is_spirv_binary =
    "this is a SPIR-V binary, not assembly; disassemble it with `spirv-dis FILE -o FILE.spvasm`";
constexpr std::string_view is_utf16 =
    "this file is UTF-16, which spirv-as cannot read; save it as UTF-8, or use `spirv-dis -o` instead of PowerShell's `>`";
constexpr std::string_view is_other_binary = "this file is binary data, not SPIR-V assembly";

Source unreadable(std::string_view why) { return {.assembly = "", .why_read_only = why, .why_unreadable = why}; }

bool every_other_byte_is_nul(std::string_view file) {
  return file.size() >= 4 && (file[0] == '\0') != (file[1] == '\0') && (file[0] == '\0') == (file[2] == '\0') &&
         (file[1] == '\0') == (file[3] == '\0');
}

}  // namespace

// The first line that only assembly or only a listing can hold decides.
Source read_source(std::string_view file) {
  if (file.starts_with("\x03\x02\x23\x07") || file.starts_with("\x07\x23\x02\x03")) return unreadable(is_spirv_binary);
  if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF")) return unreadable(is_utf16);
  for (size_t at = file.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; at < file.size();) {
    const size_t end = std::min(file.size(), file.find('\n', at));
    std::string_view line = file.substr(at, end - at);
    if (line.starts_with(listing_marker)) return read_listing(file);
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
    for (const std::string_view start : {"; SPIR-V", "OpCapability", "OpMemoryModel"})
      if (line.starts_with(start)) return {.horizon = static_cast<size_t>(line.data() - file.data()) + start.size()};
    if (line.find('\0') != std::string_view::npos)
      return unreadable(every_other_byte_is_nul(file) ? is_utf16 : is_other_binary);
    at = end + 1;
  }
  return {};
}

}  // namespace spvflow
