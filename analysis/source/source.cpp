#include "analysis/source/source.h"

#include <array>
#include <cctype>

#include "analysis/base/colours.h"
#include "analysis/source/binary.h"
#include "analysis/source/excerpt.h"
#include "analysis/source/lines.h"
#include "analysis/source/listing.h"

#include "analysis/source/readers.h"

namespace spvflow {
namespace {

constexpr std::string_view is_utf16 =
    "this file is UTF-16, which spirv-as cannot read; save it as UTF-8, or use `spirv-dis -o` instead of PowerShell's `>`";
constexpr std::string_view is_other_binary = "this file is binary data, but neither a SPIR-V binary nor assembly";

constexpr std::string_view has_bare_returns = "lines end in a bare CR; save the file with LF or CRLF";

enum class FileKind : uint8_t { Unknown, Assembly, Amber, Cpp, Markdown, Log, Text, Listing, Utf16, OtherBinary };

Source unreadable(std::string_view why) {
  return {.assembly = "", .why_read_only = why, .why_unreadable = std::string(why)};
}

bool every_other_byte_is_nul(std::string_view file) {
  return file.size() >= 4 && (file[0] == '\0') != (file[1] == '\0') && (file[0] == '\0') == (file[2] == '\0') &&
         (file[1] == '\0') == (file[3] == '\0');
}

FileKind kind_by_name(std::string_view name) {
  constexpr std::array<std::pair<FileKind, std::string_view>, 6> extensions = {
      {{FileKind::Assembly, " .spvasm "},
       {FileKind::Amber, " .amber .vkscript .shader_test .vk_shader_test "},
       {FileKind::Cpp, " .c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .inl .inc .ipp .m .mm "},
       {FileKind::Markdown, " .md .markdown .mdx "},
       {FileKind::Log, " .log .eml .mbox "},
       {FileKind::Text, " .txt .out .err "}}};
  std::string extension = " " + std::string(name.substr(std::min(name.size(), name.rfind('.')))) + " ";
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto* found =
      std::ranges::find_if(extensions, [&](const auto& some) { return contains(some.second, extension); });
  return found == extensions.end() ? FileKind::Unknown : found->first;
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

// `spirv-as --target-env vulkan1.1`, or with `=`.
std::string_view environment_run_by(std::string_view comment) {
  constexpr std::string_view option = "--target-env";
  const size_t at = comment.find(option);
  if (!contains(comment, "RUN:") || at == std::string_view::npos) return {};
  std::string_view rest = comment.substr(at + option.size());
  rest = trimmed(rest.substr(rest.starts_with('=') ? 1 : 0));
  return take_word(rest);
}

// What the lines above a file's first setting show.
struct Opening {
  FileKind kind = FileKind::Unknown;
  size_t horizon = SIZE_MAX;  // just past the opcode of that setting
  bool has_title = false;
  std::string_view environment;
};

Opening read_opening(std::string_view file, FileKind named, FileHint::Found found) {
  Opening opening;
  const auto decided = [&](FileKind kind) { return Opening{.kind = kind}; };
  bool has_header = false;
  for (std::string_view rest = without_byte_order_mark(file); !rest.empty();) {
    const std::string_view whole = take_line(rest);
    const std::string_view line = without_indent(whole);
    for (const std::string_view start : {"OpCapability", "OpMemoryModel"})
      if (line.starts_with(start)) {
        opening.horizon = static_cast<size_t>(line.data() - file.data()) + start.size();
        return opening;
      }
    if (opening.environment.empty() && line.starts_with(';')) opening.environment = environment_run_by(line);
    has_header = has_header || line.starts_with("; SPIR-V");
    if (has_header) continue;
    if (whole.starts_with(listing_marker)) return decided(FileKind::Listing);
    if (contains(line, std::string_view("\0", 1)))
      return decided(every_other_byte_is_nul(file) ? FileKind::Utf16 : FileKind::OtherBinary);
    if (names_a_pass(line)) return decided(FileKind::Log);
    const FileKind host = named == FileKind::Assembly ? FileKind::Unknown : host_shown_by(line);
    // Many languages have literals like those of C, and join them in other ways.
    if (host != FileKind::Unknown && (host != FileKind::Cpp || found == FileHint::Found::Named)) return decided(host);
    opening.has_title = opening.has_title || !(trimmed(line).empty() || line.starts_with(';'));
  }
  return opening;
}

// Assembly with holes, or functions with no declarations at all. None for any other.
std::optional<Source> read_partial(std::string_view file, const Opening& opening, const FileHint& hint) {
  const Survey found = survey(file);
  const bool is_bare =
      !found.has_capability && !found.has_memory_model && !found.has_types && found.functions > 0 && found.has_blocks;
  if (found.instructions == 0 || !(found.has_named_holes || is_bare)) return std::nullopt;
  Excerpt whole;
  whole.origin = {.fidelity = Fidelity::Partial,
                  .shortfall = found.has_named_holes ? Shortfall::None : Shortfall::NoDeclarations,
                  .presumed_shader = hint.expects_shaders,
                  .stands_alone = !found.has_named_holes,
                  .environment = std::string(opening.environment)};
  whole.start_canvas({});
  whole.copy(file);
  HostSource builder(file);
  builder.add(std::move(whole), found);
  Source source = builder.finish();
  source.form = Form::Assembly;
  return source;
}

bool holds_modules(const Source& source) { return !source.assembly->empty(); }

Source read_text(std::string_view file, const Opening& opening, FileKind named, const FileHint& hint) {
  const bool is_coloured = file.find(escape_character) != std::string_view::npos;
  const bool has_setting = opening.horizon != SIZE_MAX;
  const bool may_be_anything = hint.found == FileHint::Found::BySearch && named != FileKind::Assembly;
  if (named == FileKind::Log || (may_be_anything && (opening.has_title || !has_setting)))
    return read_log(file, named == FileKind::Unknown ? Endings::Arbitrary : Endings::Meaningful);
  // With no line that starts as assembly does, the lines may have a prefix.
  const bool has_prefixes = !has_setting && opening.has_title && contains(file, "OpMemoryModel");
  if (has_prefixes || (is_coloured && survey(file).has_colours) || (!has_setting && contains(file, "\n> ")))
    if (Source log = read_log(file, Endings::Meaningful); holds_modules(log)) return log;
  const bool may_have_holes = contains(file, "${");
  if (may_have_holes || !has_setting)
    if (std::optional<Source> partial = read_partial(file, opening, hint)) return std::move(*partial);
  return {.origins = {{.environment = std::string(opening.environment)}},
          .horizon = may_have_holes || is_coloured ? SIZE_MAX : opening.horizon};
}

}  // namespace

Source read_source(std::string_view file, const FileHint& hint) {
  if (hint.origin) return {.origins = {*hint.origin}};
  if (is_spirv_binary(file)) return read_binary(file, IdNames::Friendly);
  if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF")) return unreadable(is_utf16);
  const FileKind named = kind_by_name(hint.name);
  const bool is_host = named == FileKind::Amber || named == FileKind::Cpp || named == FileKind::Markdown;
  if (is_host && !contains(file, "Op")) return {.assembly = "", .form = Form::Embedded};
  Opening opening = read_opening(file, named, hint.found);
  // Assembly from its first line on is that, whatever its name.
  if (is_host && (opening.horizon == SIZE_MAX || opening.has_title)) opening.kind = named;
  const bool needs_lines = opening.kind == FileKind::Amber || opening.kind == FileKind::Markdown ||
                           opening.kind == FileKind::Log || named == FileKind::Log;
  if (!contains(file, "\n") && contains(file, "\r") &&
      (needs_lines || (opening.kind == FileKind::Unknown && contains(file, "${"))))
    return unreadable(has_bare_returns);
  switch (opening.kind) {
    case FileKind::Amber: return read_amber(file);
    case FileKind::Cpp: return read_cpp(file);
    case FileKind::Markdown: return read_markdown(file, hint);
    case FileKind::Log: return read_log(file, Endings::Meaningful);
    case FileKind::Listing: return read_listing(file);
    case FileKind::Utf16: return unreadable(is_utf16);
    case FileKind::OtherBinary: return unreadable(is_other_binary);
    default: return read_text(file, opening, named, hint);
  }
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
