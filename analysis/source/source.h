#pragma once

#include <memory>
#include <optional>

#include "analysis/grammar/built_in/built_in.h"
#include "analysis/ir/magic.h"
#include "analysis/source/editable_range.h"
#include "analysis/source/origin.h"

namespace spvflow {

// What is known of a file besides its content.
struct FileHint {
  enum class Found : uint8_t {
    Included,  // the configuration or the editor takes it for SPIR-V, whatever its name
    Named,     // a person chose it, so it is assembly unless it is plainly something else
    BySearch,  // it may be anything
  };

  std::string name;  // only its last part counts
  Found found = Found::Named;
  bool expects_shaders = false;                // so a bare function is taken for a shader's, unless it shows otherwise
  std::optional<Origin> origin;                // if given, the file is the assembly that a reader has made already
  std::shared_ptr<const Grammar> own_grammar;  // null for the built-in one
  bool is_final = false;  // it will not be edited, so nothing is kept that only a second check would use

  const Grammar& grammar() const { return own_grammar ? *own_grammar : built_in_grammar; }
};

// An `allow` comment in the host's language: where its copy is in the assembly, and the range that it applies to.
struct HostComment {
  uint32_t offset;
  Range scope;
};

enum class Form : uint8_t {
  Assembly,     // the whole file is meant as SPIR-V
  Embedded,     // the file has content of its own around the assembly
  Disassembly,  // the file is no text, so the assembly is shown in its place
};

// The assembly that a reader extracts from a file, and how it maps back. The layers above learn nothing else about the
// kind of file.
struct Source {
  std::optional<std::string> assembly;  // none where the file is assembly as it stands
  Form form = Form::Assembly;
  SourceMap map;
  std::vector<Origin> origins = std::vector<Origin>(1);
  std::vector<EditableRange> editable_ranges;
  std::vector<HostComment> host_comments;
  bool layout_matters = false;     // a program may compare the text, so it must not be formatted
  std::string_view why_read_only;  // empty if it may be edited
  std::string why_unreadable;      // empty if it could be read
  // An edit at or past this offset cannot change the kind of file, unless `may_change_reader` says so.
  size_t horizon = SIZE_MAX;
  // Of a file in UTF-16, its text in UTF-8. That takes the file's place, and offsets count its bytes.
  std::optional<std::string> decoded;
};

// A binary as text, for a file that has its words written out.
struct DisassembledWords {
  std::string damage;  // unless it is empty, there is nothing else
  std::string text;
  std::vector<uint32_t> offsets;  // where each word is in the text; 0 if it has no place of its own
  MinorVersion version = 0;
};
// The readers know nothing of instructions, so their caller lends them this.
using Disassembler = DisassembledWords (*)(std::string_view binary, const Grammar& grammar);

// Chooses the reader by the file's content and name, and runs it. Without a disassembler, words that are written out
// give only a comment, which is enough to tell that the file holds SPIR-V.
Source read_source(std::string_view file, const FileHint& hint = {}, Disassembler disassemble = nullptr);

// Whether an edit could change the kind of file. `written` is its new text, with one byte from each side.
bool may_change_reader(std::string_view written);

// False only if no reader would find a module. As quick as a search for a word.
bool may_hold_spirv(std::string_view file);
// From a file's first bytes: whether it is binary data other than SPIR-V.
bool is_foreign_binary(std::string_view start);

}  // namespace spvflow
