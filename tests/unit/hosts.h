#pragma once

// The kinds of host, and small modules to put in them.

#include "rules/engine/fixing.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {

struct HostKind {
  std::string name;
  std::string before;
  std::string after;
  std::string line_start;
  std::string line_end = "\n";
  bool is_editable = true;

  bool escapes() const { return line_end.starts_with('\\'); }
  std::string around(const std::string& module) const {
    std::string text = before;
    for (const std::string& line : split(module, '\n'))
      if (!line.empty()) text += line_start + (escapes() ? replaced(line, "\"", "\\\"") : line) + line_end;
    return text + after;
  }
};

inline const std::vector<HostKind> host_kinds = {
    {"a.amber", "#!amber\nSHADER compute a SPIRV-ASM\n", "END\nRUN a 1 1 1\n"},
    {"a.vkscript", "[compute shader spirv]\r\n", "[test]\r\n", "", "\r\n"},
    {"a.cpp", "f(\"OpPhi\", R\"x(\n", ")x\");\n"},
    {"a.h", "auto a =\n", ";\n", "  \"", "\\n\"\n"},
    {"a.c", "#define A \\\n", "\nint a;\n", "  \"", "\\n\" \\\n"},
    {"a.md", "An `OpPhi`:\n```spirv\n", "```\n"},
    {"b.md", "> 1. ~~~\n", ">    ~~~\n", ">    "},
    {"a.log", "I 12: compiling\n", "E 13: OpPhi is wrong\nE 14: %5 = OpLabel\n", "I 123: ", "\n", false},
    {"b.log", "start\n", "", "\x1b[1;34m", "\x1b[0m\n", false},
    {"a.txt", "They wrote:\n", "Why?\n", "> > ", "\n", false}};

// "LINE RULE" for each finding of at least this severity, with the lines counted from `first_line`.
inline std::string lines_and_rules(const std::string& text, const std::string& name, size_t first_line = 0,
                                   Severity least = Severity::Warning) {
  const Document document(text, FileHint{name});
  Linter linter(document, {});
  std::string found;
  for (const Diagnostic& diagnostic : linter.diagnostics())
    if (diagnostic.severity >= least)
      found += fmt::format("{} {};", document.file().line_at(document.in_file(diagnostic.range).begin) + 1 - first_line,
                           diagnostic.rule().name);
  return found;
}

inline std::string fixed_as(const std::string& text, const std::string& name) {
  return fix_all(Document(text, FileHint{name}), {}, Safety::Unsafe).text;
}

// As it stands in a host: with no empty lines.
inline std::string tight(const std::string& module) { return HostKind().around(module); }

inline const std::string host_declarations = R"(OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%c = OpUndef %bool
)";

inline const std::string sound_function = R"(%f = OpFunction %void None %fn
%entry = OpLabel
OpSelectionMerge %end None
OpBranchConditional %c %then %end
%then = OpLabel
OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd
)";

inline const std::string faulty_function = replaced(sound_function, "OpBranch %end", "OpBranch %ned");
inline const std::string faulty_module = host_declarations + faulty_function;

inline std::string in_raw_string(const std::string& code) {
  return lines_and_rules("s += R\"(" + code + ")\";", "a.cpp");
}

}  // namespace spvflow::testing
