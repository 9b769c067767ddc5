#include "protocol/framing.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace spvflow::protocol {

// The body of a refused message counts as noise before the next header, so a wrong length costs no later message.
std::optional<Frame> FrameReader::read_header() {
  constexpr size_t longest_header = 8192;
  constexpr std::string_view field = "content-length:";
  const size_t end = buffer_.find("\r\n\r\n", start_);
  const size_t stop = std::min(end, buffer_.size());
  is_http_ = is_http_ || std::string_view(buffer_).substr(start_, stop + 2 - start_).find(" HTTP/1.1\r\n") !=
                             std::string_view::npos;
  start_ = std::max(start_, stop - std::min(stop, longest_header));
  if (end == std::string::npos) return std::nullopt;
  std::string header = buffer_.substr(start_, end - start_);
  start_ = end + 4;
  if (is_http_) return Frame{Frame::Kind::Http, ""};
  std::ranges::transform(header, header.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const size_t at = header.rfind(field);
  if (at == std::string::npos) return Frame{Frame::Kind::Refused, "the header has no Content-Length"};
  std::string value = header.substr(at + field.size(), header.find('\r', at) - at - field.size());
  std::erase_if(value, [](char c) { return c == ' ' || c == '\t'; });
  size_t size = 0;
  const auto [last, error] = std::from_chars(value.data(), value.data() + value.size(), size);
  if (error == std::errc::invalid_argument || last != value.data() + value.size())
    return Frame{Frame::Kind::Refused, "Content-Length is not a number"};
  if (error != std::errc() || size > max_message_size)
    return Frame{Frame::Kind::Refused,
                 "the message is larger than the limit of " + std::to_string(max_message_size >> 20) + " MiB"};
  body_size_ = size;
  return std::nullopt;
}

std::optional<Frame> FrameReader::next() {
  std::optional<Frame> frame = body_size_ ? std::nullopt : read_header();
  if (body_size_ && buffer_.size() - start_ >= *body_size_) {
    frame = Frame{Frame::Kind::Message, buffer_.substr(start_, *body_size_)};
    start_ += *body_size_;
    body_size_.reset();
  }
  if (start_ > buffer_.size() / 2) {
    buffer_.erase(0, start_);
    buffer_.shrink_to_fit();
    start_ = 0;
  }
  return frame;
}

std::string framed(std::string_view body) {
  return ("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n").append(body);
}

}  // namespace spvflow::protocol
