#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spvflow::protocol {

// Room for the largest document, escaped.
inline constexpr size_t max_message_size = size_t{512} << 20;

struct Frame {
  enum class Kind : uint8_t {
    Message,
    Refused,  // `text` says why; reading goes on at the next header
    Http,     // a web page is talking to the port, and must not be served
  };
  Kind kind;
  std::string text;
};

// Cuts a byte stream into the messages of the LSP base protocol.
class FrameReader {
 public:
  void feed(std::string_view bytes) { buffer_ += bytes; }
  std::optional<Frame> next();

 private:
  std::optional<Frame> read_header();

  std::string buffer_;
  size_t start_ = 0;
  std::optional<size_t> body_size_;
  bool is_http_ = false;
};

std::string framed(std::string_view body);

}  // namespace spvflow::protocol
