// The arrays of glslang's --vn and -x, glslc's -mfmt=c and -mfmt=num, and xxd -i.

#include <charconv>

#include "analysis/source/lines.h"
#include "analysis/source/written_words.h"

namespace spvflow {
namespace {

std::optional<uint32_t> value_of_number(const ProgramToken& token) {
  if (token.kind != ProgramToken::Kind::Word || token.text[0] > '9') return std::nullopt;
  std::string digits = in_lower_case(token.text.substr(0, token.text.find_first_of("uUlL")));
  std::erase_if(digits, [](char c) { return c == '\'' || c == '_'; });
  const bool is_hex = digits.starts_with("0x");
  const int base = is_hex ? 16 : digits.starts_with('0') ? 8 : 10;
  const char* const end = digits.data() + digits.size();
  uint32_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data() + (is_hex ? 2 : 0), end, value, base);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

// Reads on from the number at `place`. None if an element is anything but a number.
std::optional<WrittenWords> take_number_list(const ProgramTokens& tokens, Place& place) {
  const auto closes = [&] {
    return tokens[place].kind == ProgramToken::Kind::End || contains("}])`;", tokens[place].text);
  };
  const size_t width = value_of_number(tokens[place]) > UINT8_MAX ? 4 : 1;
  WrittenWords words;
  while (const std::optional<uint32_t> value = value_of_number(tokens[place])) {
    if (width == 1 && *value > UINT8_MAX) break;
    for (size_t byte = 0; byte < width; ++byte) words.add(static_cast<char>(*value >> 8 * byte), tokens[place].text);
    if (!tokens[++place].is(","))
      return closes() || tokens[place].kind == ProgramToken::Kind::Word ? std::optional(std::move(words))
                                                                        : std::nullopt;
    ++place;
  }
  return closes() ? std::optional(std::move(words)) : std::nullopt;
}

}  // namespace

std::vector<WrittenWords> find_number_lists(const ProgramTokens& tokens) {
  std::vector<WrittenWords> found;
  for (Place place = 0; place < tokens.size();) {
    if (tokens[place - 1].is(",") || !tokens[place + 1].is(",") || !value_of_number(tokens[place])) {
      ++place;
    } else if (std::optional<WrittenWords> words = take_number_list(tokens, place); words && words->is_module()) {
      found.push_back(std::move(*words));
    }
  }
  return found;
}

}  // namespace spvflow
