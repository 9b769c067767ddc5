#include "analysis/source/source.h"

#include <array>

#include "analysis/base/colours.h"
#include "analysis/source/excerpt.h"
#include "analysis/source/file_names.h"
#include "analysis/source/foreign_lines.h"
#include "analysis/source/lines.h"
#include "analysis/source/listing.h"
#include "analysis/source/other_contents.h"
#include "analysis/source/readers.h"
#include "analysis/source/run_lines.h"

namespace spvflow {
namespace {

constexpr std::string_view is_utf16 =
    "this file is UTF-16, which spirv-as cannot read; save it as UTF-8, or use `spirv-dis -o` instead of PowerShell's `>`";

constexpr std::string_view has_bare_returns = "lines end in a bare CR; save the file with LF or CRLF";

enum class FileKind : uint8_t { Unknown, Amber, Cpp, Markdown, Log, Listing, Utf16, OtherBinary };

Source unreadable(std::string_view why) {
  return {.assembly = "", .why_read_only = "it cannot be read", .why_unreadable = std::string(why)};
}

bool every_other_byte_is_nul(std::string_view file) {
  return file.size() >= 4 && (file[0] == '\0') != (file[1] == '\0') && (file[0] == '\0') == (file[2] == '\0') &&
         (file[1] == '\0') == (file[3] == '\0');
}

FileKind host_called(NamedKind named) {
  switch (named) {
    case NamedKind::Amber: return FileKind::Amber;
    case NamedKind::Cpp: return FileKind::Cpp;
    case NamedKind::Markdown: return FileKind::Markdown;
    default: return FileKind::Unknown;
  }
}

FileKind host_shown_by(std::string_view line) {
  if (line.starts_with("#!amber") || opens_amber_shader(line)) return FileKind::Amber;
  if (line.starts_with("```") || line.starts_with("~~~") || line.starts_with("> ```")) return FileKind::Markdown;
  if (line.starts_with(';')) return FileKind::Unknown;
  const size_t raw = line.find("R\"");
  const bool opens_raw_string = raw != std::string_view::npos &&
                                (raw == 0 || contains(" (=", line.substr(raw - 1, 1))) &&
                                contains(line.substr(raw), "(");
  return opens_raw_string || (contains(line, "Op") && contains(line, "\\n\"")) ? FileKind::Cpp : FileKind::Unknown;
}

// Whether the lines below this one are in a string, a here-document or an element of some other language.
bool opens_quotation(std::string_view line) {
  constexpr std::array openers = {R"(""")", "'''", "#\"", "= \"", "(\"", "[[", "=[", ": |"};
  constexpr std::array quoted_starts = {"\"OpCapability", "'OpCapability", "`OpCapability", ">OpCapability"};
  line = trimmed(line);
  line.remove_suffix(line.ends_with('\\') ? 1 : 0);
  const size_t shift = line.rfind("<<");
  const bool opens_document = shift != std::string_view::npos && shift > 0 && line[shift - 1] != '<' &&
                              !contains(line.substr(shift), ">>") && !line.ends_with(';');
  return opens_document || std::ranges::count(line, '`') % 2 == 1 ||
         std::ranges::any_of(openers, [&](const char* opener) { return line.ends_with(opener); }) ||
         std::ranges::any_of(quoted_starts, [&](const char* start) { return contains(line, start); });
}

// What the lines above a file's first mode-setting instruction show.
struct Opening {
  FileKind kind = FileKind::Unknown;
  size_t horizon = SIZE_MAX;  // just past the opcode of that setting
  bool has_title = false;
  bool starts_with_other = false;  // its first line, comments aside, is no assembly
  bool is_patch = false;
  std::string_view last_of_title;
  RunLines runs;

  void add_to_title(std::string_view line) {
    const bool is_assembly = is_instruction_line(line) || line.starts_with("${");
    if (!has_title) starts_with_other = !is_assembly;
    if (!is_assembly) last_of_title = line;
    has_title = true;
    is_patch = is_patch || line.starts_with("@@ -");
  }
};

Opening read_opening(std::string_view file, NamedKind named, FileHint::Found found) {
  Opening opening;
  const auto decided = [&](FileKind kind) { return Opening{.kind = kind, .starts_with_other = true}; };
  // Many languages have literals like those of C, and join them in other ways.
  const bool may_be_cpp = found != FileHint::Found::BySearch && named != NamedKind::Foreign;
  bool has_header = false;
  for (std::string_view rest = without_byte_order_mark(file); !rest.empty();) {
    const std::string_view whole = take_line(rest);
    const std::string_view line = without_indent(whole);
    for (const std::string_view start : {"OpCapability", "OpMemoryModel"})
      if (line.starts_with(start)) {
        opening.horizon = static_cast<size_t>(line.data() - file.data()) + start.size();
        return opening;
      }
    if (line.starts_with(';')) opening.runs.read(line);
    has_header = has_header || line.starts_with("; SPIR-V");
    if (has_header) continue;
    if (whole.starts_with(listing_marker)) return decided(FileKind::Listing);
    if (contains(line, std::string_view("\0", 1)))
      return decided(every_other_byte_is_nul(file) ? FileKind::Utf16 : FileKind::OtherBinary);
    if (names_a_pass(line)) return decided(FileKind::Log);
    const FileKind host = named == NamedKind::Assembly ? FileKind::Unknown : host_shown_by(line);
    if (host != FileKind::Unknown && (host != FileKind::Cpp || may_be_cpp)) return decided(host);
    if (!trimmed(line).empty() && !line.starts_with(';') && !is_conflict_marker(line)) opening.add_to_title(line);
  }
  return opening;
}

// Whether the text around the assembly is that of a program or a document, and no title.
bool is_foreign(std::string_view file, const Opening& opening, NamedKind named) {
  if (named == NamedKind::Assembly || !opening.starts_with_other) return false;
  return named == NamedKind::Foreign || (opening.kind == FileKind::Unknown && opening.horizon != SIZE_MAX &&
                                         (file.starts_with("#!") || opens_quotation(opening.last_of_title)));
}

// Assembly with holes, or functions with no declarations at all. None for any other.
std::optional<Source> read_partial(std::string_view file, const Opening& opening, const FileHint& hint) {
  const TextScan found = scan_text(file);
  const bool is_bare =
      !found.has_capability && !found.has_memory_model && !found.has_types && found.functions > 0 && found.has_blocks;
  if (found.instructions == 0 || !(found.has_named_holes || is_bare)) return std::nullopt;
  Excerpt whole;
  whole.origin = {.fidelity = Fidelity::Partial,
                  .missing_part = found.has_named_holes ? MissingPart::None : MissingPart::NoDeclarations,
                  .presumed_shader = hint.expects_shaders,
                  .stands_alone = !found.has_named_holes};
  opening.runs.apply_to(whole.origin);
  whole.start_editable({});
  whole.copy(file);
  HostSource builder(file);
  builder.add(std::move(whole), found);
  Source source = builder.finish();
  source.form = Form::Assembly;
  return source;
}

bool holds_modules(const Source& source) { return !source.assembly->empty(); }

Source read_text(std::string_view file, const Opening& opening, NamedKind named, const FileHint& hint) {
  const bool is_coloured = file.find(escape_character) != std::string_view::npos;
  const bool has_setting = opening.horizon != SIZE_MAX;
  const bool may_be_anything = hint.found == FileHint::Found::BySearch && named != NamedKind::Assembly;
  if (named == NamedKind::Log) return read_log(file, Endings::Meaningful);
  if (is_foreign(file, opening, named)) return read_log(file, Endings::Arbitrary);
  if (may_be_anything && (opening.has_title || !has_setting))
    return read_log(file, named == NamedKind::Text ? Endings::Meaningful : Endings::Arbitrary);
  // With no line that starts as assembly does, the lines may have a prefix.
  const bool has_prefixes = !has_setting && opening.has_title && contains(file, "OpMemoryModel");
  if (has_prefixes || (is_coloured && scan_text(file).has_colours) || (!has_setting && contains(file, "\n> ")))
    if (Source log = read_log(file, Endings::Meaningful); holds_modules(log)) return log;
  const bool may_have_holes = contains(file, "${");
  if (may_have_holes || !has_setting)
    if (std::optional<Source> partial = read_partial(file, opening, hint)) return std::move(*partial);
  Source source{.horizon = may_have_holes || is_coloured ? SIZE_MAX : opening.horizon};
  opening.runs.apply_to(source.origins.front());
  return source;
}

Source read_as_opened(std::string_view file, const Opening& opening, NamedKind named, const FileHint& hint) {
  const bool needs_lines = opening.kind == FileKind::Amber || opening.kind == FileKind::Markdown ||
                           opening.kind == FileKind::Log || opening.kind == FileKind::Listing ||
                           named == NamedKind::Log;
  if (!contains(file, "\n") && contains(file, "\r") &&
      (needs_lines || (opening.kind == FileKind::Unknown && (contains(file, "${") || contains(file, listing_marker)))))
    return unreadable(has_bare_returns);
  switch (opening.kind) {
    case FileKind::Amber: return read_amber(file);
    case FileKind::Cpp: return read_cpp(file);
    case FileKind::Markdown: return read_markdown(file, hint);
    case FileKind::Log: return read_log(file, Endings::Meaningful);
    case FileKind::Listing: return read_listing(file, hint.grammar());
    case FileKind::Utf16: return unreadable(is_utf16);
    case FileKind::OtherBinary: return unreadable(describe_other_binary(file));
    default: return read_text(file, opening, named, hint);
  }
}

// Whether an edit could break text whose language is not known: a title may be code, and indentation may count.
bool is_unsafe_to_edit(const Opening& opening, NamedKind named, FileHint::Found found) {
  const bool is_guess = named == NamedKind::Unknown && found != FileHint::Found::Included &&
                        (opening.kind == FileKind::Unknown || opening.kind == FileKind::Cpp);
  return opening.starts_with_other && (named == NamedKind::Foreign || is_guess);
}

}  // namespace

Source read_source(std::string_view file, const FileHint& hint, Disassembler /*disassemble*/) {
  if (hint.origin) return {.origins = {*hint.origin}};
  if (is_spirv_binary(file))
    return {.form = Form::Disassembly, .origins = {{.is_binary = true}}, .why_read_only = "a binary is read-only"};
  if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF")) return unreadable(is_utf16);
  const NamedKind named = kind_by_name(hint.name);
  const FileKind host = host_called(named);
  if (host != FileKind::Unknown && !contains(file, "Op")) return {.assembly = "", .form = Form::Embedded};
  Opening opening = read_opening(file, named, hint.found);
  // Assembly from its first line on is that, whatever its name.
  if (host != FileKind::Unknown && (opening.horizon == SIZE_MAX || opening.has_title)) opening.kind = host;
  Source source = read_as_opened(file, opening, named, hint);
  if (opening.is_patch && source.form == Form::Assembly && source.why_read_only.empty())
    source.why_read_only = "it is a patch, which an edit would break";
  if (is_unsafe_to_edit(opening, named, hint.found) && source.why_read_only.empty())
    source.why_read_only = "the text around its assembly may be in another language, so it is read-only";
  return source;
}

bool may_change_reader(std::string_view written) {
  return written.find(escape_character) != std::string_view::npos || contains(written, "${");
}

bool may_hold_spirv(std::string_view file) {
  for (size_t at = 0; (at = file.find("Op", at)) != std::string_view::npos; at += 2)
    if (file.substr(at).starts_with("OpCapability ") ||
        (file.substr(0, at).ends_with("= ") && is_shaped_like_opcode(file.substr(at))))
      return true;
  return is_spirv_binary(file) || contains(file, listing_marker.substr(listing_marker.find('M')));
}

bool is_foreign_binary(std::string_view start) {
  return !is_spirv_binary(start) && start.find('\0') != std::string_view::npos;
}

}  // namespace spvflow
