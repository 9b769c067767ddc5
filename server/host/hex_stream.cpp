#include "server/host/hex_stream.h"

#include <fmt/format.h>

#include <charconv>

#include "analysis/base/characters.h"
#include "analysis/base/spelling.h"
#include "analysis/ir/magic.h"
#include "server/platform/failure.h"

namespace spvflow {
namespace {

class HexStream {
 public:
  // Each number gives this many bytes.
  HexStream(std::string_view text, size_t width) : rest_(text), width_(width) {}

  // Reads until there are this many bytes, or the text ends. False if it stops at something else.
  bool read(size_t wanted) {
    constexpr std::string_view separators = " \t\r\n,";
    while (bytes.size() < wanted) {
      rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(separators)));
      if (rest_.empty()) break;
      if (!read_number()) return false;
    }
    return true;
  }

  std::string_view rest() const { return rest_; }

  std::string bytes;

 private:
  // Numbers of full length need nothing between them.
  bool read_number() {
    std::string_view digits = rest_;
    for (const std::string_view prefix : {"0x", "0X", "x", "X"})
      if (rest_.starts_with(prefix)) digits.remove_prefix(prefix.size());
    const bool has_prefix = digits.size() < rest_.size();
    uint32_t number = 0;
    // One with a prefix is whole, so if it is too long it must not be read as two.
    const size_t longest = has_prefix ? digits.size() : std::min(digits.size(), 2 * width_);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + longest, number, 16);
    if (error != std::errc() || uint64_t{number} >> 8 * width_ != 0) return false;
    rest_.remove_prefix(static_cast<size_t>(end - rest_.data()));
    for (size_t i = 0; i < width_; ++i) bytes += static_cast<char>(number >> 8 * i);
    return true;
  }

  std::string_view rest_;
  size_t width_;
};

}  // namespace

std::optional<std::string> read_hex_stream(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  for (const size_t width : {sizeof(uint32_t), size_t{1}}) {
    HexStream stream(text, width);
    if (!stream.read(little_endian_magic.size()) || !is_spirv_binary(stream.bytes)) continue;
    if (!stream.read(SIZE_MAX))
      throw Failure(fmt::format("after {} of this hex stream, {} is not a hexadecimal {}",
                                counted(stream.bytes.size(), "byte"),
                                in_backticks(stream.rest().substr(0, stream.rest().find_first_of(" \t\r\n,"))),
                                width == 1 ? "byte" : "word"));
    return std::move(stream.bytes);
  }
  return std::nullopt;
}

}  // namespace spvflow
