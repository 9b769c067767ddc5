#pragma once

#include "analysis/source/program_tokens.h"

// What a program does with a string, as far as the tokens around it show.
namespace spvflow {

enum class StringUse : uint8_t {
  Whole,     // it is stored, or handed on as it is
  Altered,   // it is joined to something, formatted or edited
  Sought,    // it is looked for in other text: an expected message or substring
  Asserted,  // it is all that a test's assertion is given, and so more likely a part of what that expects than its
             // input
};

// Of the expression from `start` up to `stop`.
StringUse use_of_string(const ProgramTokens& tokens, Place start, Place stop);

// The name that is given the value which starts here, or -1.
Place variable_before(const ProgramTokens& tokens, Place start);

// The number of tokens in the `std::string(` that ends just before `place`.
Place constructor_before(const ProgramTokens& tokens, Place place);

// Past any calls such as `.c_str()` that start here, which leave the text as it is.
Place past_conversions(const ProgramTokens& tokens, Place place);

inline bool joins_strings(const ProgramToken& token) { return token.is("+") || token.is("<<"); }
inline bool extends_string(const ProgramToken& token) { return joins_strings(token) || token.is("+="); }

}  // namespace spvflow
