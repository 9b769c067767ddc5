#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "analysis/source/source.h"
#include "rules/core/settings.h"
#include "tests/support/generator.h"

// Each takes any bytes, and throws if the product breaks a promise on them. The unit tests call them too.
namespace spvflow::testing {

enum class Promises : uint8_t {
  All,
  Sample,  // the input's hash picks some, so that most runs cost little more than one lint
};

void insist(bool holds, std::string_view promise, std::string_view evidence);
// Those of its `; With` line, unless that names an option that does not exist.
Settings fuzzed_settings(const std::string& text);

// Through the rules, fixes, formatter and some requests. The result must not depend on where chunks are cut.
void exercise_file(const std::string& file, Promises promises = Promises::All);
// The same, where the text may be an example without its declarations.
void exercise_assembly(const std::string& text, Promises promises = Promises::All);
// Through all passes of fixing, whose edits together must give their result.
void exercise_fixes(const std::string& text, Promises promises = Promises::All);
void exercise_listing(const std::string& text, Promises promises = Promises::All);
// The bytes as a file of that kind, by themselves and after the opening of a module there.
void exercise_amber(const std::string& text, Promises promises = Promises::All);
void exercise_cpp(const std::string& text, Promises promises = Promises::All);
void exercise_markdown(const std::string& text, Promises promises = Promises::All);
void exercise_log(const std::string& text, Promises promises = Promises::All);
void exercise_template(const std::string& text, Promises promises = Promises::All);
// The bytes follow a header. Unless they are refused, they must have the findings of their disassembly, and that must
// assemble to them.
void exercise_binary(const std::string& bytes, Promises promises = Promises::All);
// Text and binary must get one verdict.
void exercise_assembler(const std::string& bytes, Promises promises = Promises::All);
// Through each function of spvflow.h, as text or as a binary with a byte changed.
void exercise_library(const std::string& bytes, Promises promises = Promises::All);
// The bytes are a module, and the seed of a run of edits. After each, all must equal a fresh open.
void exercise_edits(const std::string& bytes, Promises promises = Promises::All);
void exercise_edits_of_file(std::string text, const FileHint& hint, Random& random, Promises promises = Promises::All);
// What is structurized computes the same, and is then left alone.
void exercise_structurizer(const std::string& text, Promises promises = Promises::All);
// The same frames must come out, whole or byte by byte.
void exercise_framing(const std::string& bytes, Promises promises = Promises::All);

struct FuzzTarget {
  void (*exercise)(const std::string&, Promises);
  bool takes_examples;  // as example_module does
};
const std::map<std::string_view, FuzzTarget>& fuzz_targets();

// The requests about a place in a document.
std::span<const std::string_view> document_requests();

}  // namespace spvflow::testing
