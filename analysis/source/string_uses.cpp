#include "analysis/source/string_uses.h"

#include <array>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

bool is_among(std::string_view names, const ProgramToken& token) {
  return token.is_word() && contains(names, " " + std::string(token.text) + " ");
}

bool alters_strings(const ProgramToken& function) {
  constexpr std::array parts = {"append", "insert", "eplace", "ubstitute", "ormat",   "Template",
                                "StrCat", "printf", "concat", "join",      "push_str"};
  return function.is_word() &&
         std::ranges::any_of(parts, [&](const char* part) { return contains(function.text, part); });
}

bool seeks_strings(const ProgramToken& function) {
  return is_among(
      " HasSubstr StartsWith EndsWith ContainsRegex MatchesRegex Contains ContainsSubstring find rfind strstr contains "
      "starts_with ends_with startswith endswith assertIn assertNotIn ",
      function);
}

// The first token of `std::string(`, `dedent(` or a bare `(` just before `start`, or else `start`.
Place wrapper_before(const ProgramTokens& tokens, Place start) {
  if (!tokens[start - 1].is("(")) return start;
  const ProgramToken& name = tokens[start - 2];
  if (is_among(" string string_view from dedent ", name))
    return tokens[start - 3].is("::") || tokens[start - 3].is(".") ? start - 4 : start - 2;
  const bool is_call = (name.is_word() && !name.is("return")) || contains(">)]!", name.text);
  return is_call ? start : start - 1;
}

}  // namespace

StringUse use_of_string(const ProgramTokens& tokens, Place start, Place stop) {
  for (;; ++stop) {
    start -= tokens[start - 1].is("&") ? 1 : 0;
    stop = past_conversions(tokens, stop);
    const Place wrapper = wrapper_before(tokens, start);
    if (wrapper == start || !tokens[stop].is(")")) break;
    start = wrapper;
  }
  Place bracket = tokens.bracket_around(start);
  // `"".join([a, b])`
  if (tokens[bracket].is("[")) bracket = tokens.bracket_around(bracket);
  const ProgramToken& callee = tokens[!tokens[bracket].is("(") ? -1 : bracket - (tokens[bracket - 1].is("!") ? 2 : 1)];
  if (seeks_strings(callee) || (tokens.language == Language::Python && tokens[stop].is("in"))) return StringUse::Sought;
  const bool is_only_argument = bracket == start - 1 && tokens[stop].is(")");
  // What a call returns may be joined too.
  if (extends_string(tokens[start - 1]) || extends_string(tokens[stop]) || tokens[stop].is("%") ||
      (tokens[stop].is(".") && alters_strings(tokens[stop + 1])) || alters_strings(callee) ||
      (is_only_argument && tokens[stop + 1].is("+")))
    return StringUse::Altered;
  return is_only_argument && (callee.text.starts_with("EXPECT_") || callee.text.starts_with("ASSERT_"))
             ? StringUse::Asserted
             : StringUse::Whole;
}

Place variable_before(const ProgramTokens& tokens, Place start) {
  if (tokens[start - 3].is("string") && (tokens[start - 1].is("(") || tokens[start - 1].is("{"))) return start - 2;
  start = wrapper_before(tokens, start);
  if (!tokens[start - 1].is("=")) return -1;
  // `name: &'static str =`
  constexpr Place longest_type = 4;
  for (Place colon = start - 3; tokens.language != Language::Cpp && colon >= start - 2 - longest_type; --colon) {
    if (tokens[colon].is(";") || tokens[colon + 1].is(";")) break;
    if (tokens[colon].is(":")) return colon - 1;
  }
  return tokens[start - 2].is("]") && tokens[start - 3].is("[") ? start - 4 : start - 2;
}

Place constructor_before(const ProgramTokens& tokens, Place place) {
  if (!tokens[place - 1].is("(") || !tokens[place - 2].is("string")) return 0;
  return tokens[place - 3].is("::") ? 4 : 2;
}

Place past_conversions(const ProgramTokens& tokens, Place place) {
  constexpr std::string_view conversions =
      " c_str data to_string to_owned into as_str as_bytes encode strip lstrip trim ";
  while (tokens[place].is(".") && tokens[place + 2].is("(") && tokens[place + 3].is(")") &&
         is_among(conversions, tokens[place + 1]))
    place += 4;
  return place;
}

}  // namespace spvflow
