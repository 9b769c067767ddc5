#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

namespace spvflow {

enum class Fidelity : uint8_t {
  Exact,        // the text is what spirv-as would be given
  Partial,      // a fragment or template: the text is exact, but has holes or lacks declarations
  Approximate,  // rebuilt from a form that drops detail: only the code in functions, and its ids, can be judged
};

// What a module or its host lacks, where that is itself worth a finding.
enum class MissingPart : uint8_t { None, CutShort, NoDeclarations, NoEndCommand };

// A use of a module as one stage of a script's pipeline.
struct Attachment {
  std::string pipeline;
  std::string shader;  // several shaders may be made of one virtual file
  spv::ExecutionModel stage;
  std::string entry_point;
  // Every stage of that pipeline, also those in GLSL or another language, which have no module.
  std::vector<spv::ExecutionModel> pipeline_stages;

  bool operator==(const Attachment&) const = default;
};

// What a file says about one part of its assembly. A module never spans two parts.
struct Origin {
  uint32_t begin = 0;  // it runs to the next one
  Fidelity fidelity = Fidelity::Exact;
  MissingPart missing_part = MissingPart::None;
  bool presumed_shader = false;         // its capabilities are not all there, but it is written like a shader
  bool stands_alone = false;            // though partial, it is an example for people, and joined to no other text
  bool is_program_string = false;       // the program may alter it, or compare it with other text
  bool ignores_stated_version = false;  // its host assembles it with no regard to `; Version:`
  bool is_binary = false;               // the text is a disassembly, so the assembler's rules do not apply
  std::string environment;              // by spirv-as's name, or empty
  bool environment_is_binding = false;  // if not, an environment given anywhere else wins
  std::string assembled_for;            // the assembler's environment, where `environment` is only the validator's
  std::string pass;                     // where it is one state of a module among several: "after pass ccp"
  bool ends_early = false;              // Amber stops at an END within its text
  bool has_unread_branches = false;     // it has an `#if`, of which only the first branch was read
  std::string damage;                   // why words that are written out are no binary; then there is no code
  std::string shader;                   // its name in a script
  std::vector<Attachment> attachments;

  bool operator==(const Origin&) const = default;
};

}  // namespace spvflow
