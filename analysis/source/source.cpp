#include "analysis/source/source.h"

#include <array>

#include "analysis/base/colours.h"
#include "analysis/source/excerpt.h"
#include "analysis/source/file_names.h"
#include "analysis/source/foreign_lines.h"
#include "analysis/source/lines.h"
#include "analysis/source/listing.h"
#include "analysis/source/log.h"
#include "analysis/source/other_contents.h"
#include "analysis/source/readers.h"
#include "analysis/source/run_lines.h"
#include "analysis/source/utf16.h"
#include "analysis/source/written_words.h"

namespace spvflow {
namespace {

constexpr std::string_view has_no_break_spaces =
    "this file has no-break spaces (U+00A0), which spirv-as refuses; replace them with plain spaces";

constexpr std::string_view has_bare_returns = "lines end in a bare CR; save the file with LF or CRLF";

enum class FileKind : uint8_t { Unknown, Amber, Cpp, Markdown, Log, Listing, Patch, Paste, OtherBinary };

Source unreadable(std::string_view why) {
  return {.assembly = "", .why_read_only = "it cannot be read", .why_unreadable = std::string(why)};
}

bool is_of_other_language(NamedKind named) {
  return named == NamedKind::Python || named == NamedKind::Rust || named == NamedKind::Foreign;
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

// As in a listing that was copied from a web page or a mail.
bool opens_module_with_no_break_space(std::string_view line) {
  constexpr std::string_view opcode = "OpCapability";
  const std::string_view words = line.substr(std::min(line.size(), line.find_first_not_of(" \t\xC2\xA0")));
  return words.starts_with(opcode) &&
         (words.size() < line.size() || words.substr(opcode.size()).starts_with(no_break_space));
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
  const bool may_be_cpp = found != FileHint::Found::BySearch && !is_of_other_language(named);
  const bool may_be_patch = named == NamedKind::None || named == NamedKind::Text || named == NamedKind::Unknown;
  bool has_header = false;
  for (std::string_view rest = without_byte_order_mark(file); !rest.empty();) {
    const std::string_view whole = take_line(rest);
    const std::string_view line = without_indent(whole);
    if (opens_module_with_no_break_space(line)) return decided(FileKind::Paste);
    for (const std::string_view start : {"OpCapability", "OpMemoryModel"})
      if (line.starts_with(start)) {
        opening.horizon = static_cast<size_t>(line.data() - file.data()) + start.size();
        return opening;
      }
    if (line.starts_with(';')) opening.runs.read(line);
    if (may_be_patch && (whole.starts_with("@@ -") || has_diff_lines(whole))) return decided(FileKind::Patch);
    has_header = has_header || line.starts_with("; SPIR-V");
    if (has_header) continue;
    if (whole.starts_with(listing_marker)) return decided(FileKind::Listing);
    if (contains(line, std::string_view("\0", 1))) return decided(FileKind::OtherBinary);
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
  return is_of_other_language(named) || (opening.kind == FileKind::Unknown && opening.horizon != SIZE_MAX &&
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

// Only the strings of a program are followed. What stands elsewhere in it is found as in a log.
Source read_other_language(const Reading& reading, NamedKind named) {
  if (named != NamedKind::Foreign && is_of_other_language(named))
    if (Source strings = read_program(reading, named == NamedKind::Python ? Language::Python : Language::Rust);
        holds_modules(strings))
      return strings;
  return read_log(reading.file, Surroundings::Program);
}

Source read_written_words(const Reading& reading, NamedKind named) {
  const std::vector<std::string_view> lines = split_lines(without_byte_order_mark(reading.file));
  const bool is_pasted =
      named == NamedKind::Log ||
      (named == NamedKind::Text && !is_named_as_binary(reading.hint.name) && !may_hold_written_words(lines.front()));
  HostSource host(reading.file);
  find_written_words(lines, {.stands_alone = is_pasted}, reading, host);
  Source source = host.finish();
  source.why_read_only = "words that are written out are read-only";
  return source;
}

Source read_text(const Reading& reading, const Opening& opening, NamedKind named) {
  const auto& [file, hint, disassemble] = reading;
  if (opening.horizon == SIZE_MAX && named != NamedKind::Assembly && !contains(file, "OpMemoryModel") &&
      may_hold_written_words(file))
    if (Source words = read_written_words(reading, named); holds_modules(words)) return words;
  const bool is_coloured = file.find(escape_character) != std::string_view::npos;
  const bool has_setting = opening.horizon != SIZE_MAX;
  const bool may_be_anything = hint.found == FileHint::Found::BySearch && named != NamedKind::Assembly;
  if (named == NamedKind::Log) return read_log(file, Surroundings::Log);
  if (is_foreign(file, opening, named)) return read_other_language(reading, named);
  if (may_be_anything && (opening.has_title || !has_setting))
    return read_log(file, named == NamedKind::Text ? Surroundings::Log : Surroundings::Program);
  // With no line that starts as assembly does, the lines may have a prefix.
  const bool has_prefixes = !has_setting && opening.has_title && contains(file, "OpMemoryModel");
  if (has_prefixes || (is_coloured && scan_text(file).has_colours) || (!has_setting && contains(file, "\n> ")))
    if (Source log = read_log(file, Surroundings::Log); holds_modules(log)) return log;
  const bool may_have_holes = contains(file, "${");
  if (may_have_holes || !has_setting)
    if (std::optional<Source> partial = read_partial(file, opening, hint)) return std::move(*partial);
  Source source{.horizon = may_have_holes || is_coloured ? SIZE_MAX : opening.horizon};
  opening.runs.apply_to(source.origins.front());
  return source;
}

Source read_as_opened(const Reading& reading, const Opening& opening, NamedKind named) {
  const std::string_view file = reading.file;
  const bool needs_lines = opening.kind == FileKind::Amber || opening.kind == FileKind::Markdown ||
                           opening.kind == FileKind::Log || opening.kind == FileKind::Listing ||
                           opening.kind == FileKind::Cpp || is_of_other_language(named) || named == NamedKind::Log;
  if (!contains(file, "\n") && contains(file, "\r") &&
      (needs_lines || (opening.kind == FileKind::Unknown && (contains(file, "${") || contains(file, listing_marker)))))
    return unreadable(has_bare_returns);
  switch (opening.kind) {
    case FileKind::Amber: return read_amber(reading);
    case FileKind::Cpp: return read_program(reading, Language::Cpp);
    case FileKind::Markdown: return read_markdown(reading);
    case FileKind::Log: return read_log(file, Surroundings::Log);
    case FileKind::Listing: return read_listing(file, reading.hint.grammar());
    case FileKind::Patch: return read_log(file, Surroundings::Diff);
    case FileKind::Paste:
      return named == NamedKind::Assembly ? unreadable(has_no_break_spaces) : read_log(file, Surroundings::Log);
    case FileKind::OtherBinary: return unreadable(describe_other_binary(file));
    default: return read_text(reading, opening, named);
  }
}

// Whether an edit could break text whose language is not known: a title may be code, and indentation may count.
bool is_unsafe_to_edit(const Opening& opening, NamedKind named, FileHint::Found found) {
  const bool is_guess = named == NamedKind::Unknown && found != FileHint::Found::Included &&
                        (opening.kind == FileKind::Unknown || opening.kind == FileKind::Cpp);
  return opening.starts_with_other && (is_of_other_language(named) || is_guess);
}

Source read_utf8(const Reading& reading) {
  const auto& [file, hint, disassemble] = reading;
  const NamedKind named = kind_by_name(hint.name);
  const FileKind host = host_called(named);
  if (host != FileKind::Unknown && !contains(file, "Op") && !may_hold_written_words(file))
    return {.assembly = "", .form = Form::Embedded};
  Opening opening = read_opening(file, named, hint.found);
  // Assembly from its first line on is that, whatever its name.
  if (host != FileKind::Unknown && (opening.horizon == SIZE_MAX || opening.has_title)) opening.kind = host;
  Source source = read_as_opened(reading, opening, named);
  if (opening.is_patch && source.form == Form::Assembly && source.why_read_only.empty())
    source.why_read_only = "it is a patch, which an edit would break";
  if (is_unsafe_to_edit(opening, named, hint.found) && source.why_read_only.empty())
    source.why_read_only = "the text around its assembly may be in another language, so it is read-only";
  return source;
}

Source read_utf16(const Reading& reading) {
  Decoded decoded = decode_utf16(reading.file);
  if (!decoded.is_whole) return unreadable("this file has the byte order mark of UTF-16, but is not valid UTF-16");
  Source source = read_utf8({decoded.text, reading.hint, reading.disassemble});
  source.why_read_only = "a file in UTF-16 is read-only";
  source.horizon = SIZE_MAX;
  source.decoded = std::move(decoded.text);
  return source;
}

bool starts_with_space(std::string_view text) {
  return text.starts_with(' ') || text.starts_with('\t') || text.starts_with(no_break_space);
}

bool may_hold_text_of_module(std::string_view file) {
  constexpr std::string_view capability = "OpCapability";
  for (size_t at = 0; (at = file.find("Op", at)) != std::string_view::npos; at += 2) {
    const std::string_view before = file.substr(0, at);
    if ((file.substr(at).starts_with(capability) && starts_with_space(file.substr(at + capability.size()))) ||
        ((before.ends_with("= ") || before.ends_with("=\t")) && is_shaped_like_opcode(file.substr(at))))
      return true;
  }
  return contains(file, listing_marker.substr(listing_marker.find('M'))) || may_hold_written_words(file);
}

}  // namespace

Source read_source(std::string_view file, const FileHint& hint, Disassembler disassemble) {
  if (hint.origin) return {.origins = {*hint.origin}};
  if (is_spirv_binary(file))
    return {.form = Form::Disassembly, .origins = {{.is_binary = true}}, .why_read_only = "a binary is read-only"};
  return is_utf16(file) ? read_utf16({file, hint, disassemble}) : read_utf8({file, hint, disassemble});
}

bool may_change_reader(std::string_view written) {
  return written.find(escape_character) != std::string_view::npos || contains(written, "${") ||
         contains(written, no_break_space.substr(0, 1));
}

bool may_hold_spirv(std::string_view file) {
  return is_spirv_binary(file) ||
         (is_utf16(file) ? may_hold_text_of_module(decode_utf16(file).text) : may_hold_text_of_module(file));
}

bool is_foreign_binary(std::string_view start) {
  return !is_spirv_binary(start) && !is_utf16(start) && start.find('\0') != std::string_view::npos;
}

}  // namespace spvflow
