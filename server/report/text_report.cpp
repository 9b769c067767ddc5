// Reports that are lines of text: for people, and for GitHub's workflow log.

#include <fmt/color.h>
#include <fmt/format.h>

#include <utility>

#include "analysis/syntax/lexer.h"
#include "server/report/printable.h"
#include "server/report/report.h"

namespace spvflow {
namespace {

fmt::text_style style_of(Severity severity) {
  if (severity == Severity::Hint) return fmt::fg(fmt::terminal_color::cyan);
  return fmt::emphasis::bold |
         fmt::fg(severity == Severity::Error ? fmt::terminal_color::red : fmt::terminal_color::yellow);
}

size_t character_count(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::string from_shader(const std::optional<ShaderLine>& source) {
  return source ? fmt::format(" (from {}:{})", source->file, source->line) : "";
}

std::string message_of(const Diagnostic& diagnostic, VuidPlace place) {
  const std::string& vuid = diagnostic.finding->vuid;
  std::string message = diagnostic.message();
  if (place == VuidPlace::End || vuid.empty()) return message;
  const std::string citation = " (" + vuid + ")";
  if (const size_t at = message.rfind(citation); at != std::string::npos) message.erase(at, citation.size());
  return fmt::format("[{}] {}", vuid, message);
}

class TextWriter {
 public:
  TextWriter(const FileReport& file, ReportStyle style)
      : file_(file), name_(printable(file.name)), locator_(file.text(), Encoding::CodePoints), style_(style) {}

  void headline(const Diagnostic& diagnostic) {
    const Position start = locator_.position(file_.range_of(diagnostic).begin);
    text += fmt::format("{}:{}:{}: {}: {}\n", name_, start.line + 1, start.column + 1,
                        styled(fmt::format("{}[{}]", name_of(diagnostic.severity), diagnostic.rule().name),
                               style_of(diagnostic.severity)),
                        printable(message_of(diagnostic, style_.vuid) + from_shader(file_.shader_line_of(diagnostic))));
  }

  void details(const Diagnostic& diagnostic, std::span<const Fix> fixes) {
    const std::vector<ReportedNote> notes = file_.notes_of(diagnostic);
    uint32_t last_line = file_.text().line_at(file_.range_of(diagnostic).begin);
    for (const ReportedNote& note : notes) last_line = std::max(last_line, file_.text().line_at(note.range.begin));
    gutter_ = std::max<size_t>(5, fmt::formatted_size("{}", last_line + 1));
    if (file_.range_of(diagnostic).begin < file_.range_of(diagnostic).end)
      excerpt(file_.range_of(diagnostic), '^', '~', "", style_of(diagnostic.severity));
    for (const ReportedNote& note : notes)
      excerpt(note.range, '-', '-', std::string(note.message) + from_shader(note.source),
              fmt::fg(fmt::terminal_color::blue));
    if (const std::optional<uint32_t> word = file_.word_of(diagnostic))
      text += fmt::format("{:{}} = at word {} of the binary\n", "", gutter_, *word);
    if (const std::optional<ShaderLine> source = file_.shader_line_of(diagnostic)) {
      constexpr size_t longest_quote = 200;
      text += fmt::format("{:{}} = from {}:{}{}\n", "", gutter_, printable(source->file), source->line,
                          source->text ? ": " + printable(source->text->substr(0, longest_quote)) : "");
    }
    for (const ForeignNote& note : diagnostic.finding->foreign_notes) {
      const FileReport other{note.file, *note.document};
      TextWriter writer(other, style_);
      writer.gutter_ = std::max(gutter_, fmt::formatted_size("{}", other.text().line_at(note.range.begin) + 1));
      writer.excerpt(note.range, '-', '-', note.message, fmt::fg(fmt::terminal_color::blue));
      text += fmt::format("{:{}} = in {}\n{}", "", gutter_, writer.name_, writer.text);
    }
    for (const Fix& fix : fixes) {
      std::string title = printable(fix.title);
      if (title[0] >= 'A' && title[0] <= 'Z') title[0] += 'a' - 'A';
      const std::string unsafe = fix.caveat.empty() ? " (unsafe)" : fmt::format(" (unsafe: {})", fix.caveat);
      text += fmt::format("{:{}} = {}: {}{}\n", "", gutter_,
                          styled(&fix != fixes.data()                     ? " or"
                                 : fix.safety == Safety::ChangesBehaviour ? "if meant"
                                                                          : "fix",
                                 fmt::fg(fmt::terminal_color::green)),
                          title, fix.safety == Safety::Unsafe ? unsafe : "");
    }
    text += '\n';
    shown_ = {};
  }

  std::string text;

 private:
  std::string styled(const std::string& plain, fmt::text_style style) const {
    return style_.colour == Colour::On ? fmt::format(style, "{}", plain) : plain;
  }

  // The range's first line, underlined. Of a very long line, only the part around the range.
  void excerpt(Range range, char first, char rest, std::string_view message, fmt::text_style style) {
    constexpr uint32_t margin = 100;
    const uint32_t number = file_.text().line_at(range.begin);
    const Range line = file_.text().line_range(number);
    range.end = std::max(range.begin, std::min({range.end, line.end, range.begin + margin}));
    const Range window{range.begin - std::min(margin, range.begin - line.begin),
                       std::max(range.end, std::min(line.end, range.end + margin))};
    std::string before = (window.begin > line.begin ? "…" : "") +
                         printable_without_colours(file_.text().slice({window.begin, range.begin}));
    if (before.starts_with(byte_order_mark)) before.erase(0, byte_order_mark.size());
    const std::string marked = printable_without_colours(file_.text().slice(range));
    if (std::exchange(shown_, window) != window)
      text += fmt::format("{:{}} | {}{}{}{}\n", number + 1, gutter_, before, marked,
                          printable_without_colours(file_.text().slice({range.end, window.end})),
                          window.end < line.end ? "…" : "");
    const std::string underline = first + std::string(std::max<size_t>(character_count(marked), 1) - 1, rest);
    text += fmt::format("{:{}} | {:{}}{}\n", "", gutter_, "", character_count(before),
                        styled(message.empty() ? underline : underline + " " + printable(message), style));
  }

  const FileReport& file_;
  std::string name_;
  Locator locator_;
  ReportStyle style_;
  size_t gutter_ = 0;
  Range shown_;
};

std::string workflow_escaped(std::string_view text, std::string_view also = "") {
  std::string escaped;
  for (const char c : text)
    escaped += c == '%' || c == '\r' || c == '\n' || also.find(c) != std::string_view::npos ? fmt::format("%{:02X}", c)
                                                                                            : std::string(1, c);
  return printable(escaped);
}

// The properties of a workflow command that say what to annotate.
std::string workflow_place(const FileReport& file, const Diagnostic& diagnostic, Locator& locator) {
  if (const std::optional<ShaderLine> source = file.line_to_mark(diagnostic.range.begin))
    return fmt::format("file={0},line={1},endLine={1}", workflow_escaped(source->file, ":,"), source->line);
  std::string name = "file=" + workflow_escaped(file.name, ":,");
  if (file.is_binary()) return name;
  const Position start = locator.position(file.range_of(diagnostic).begin);
  const Position end = locator.position(file.range_of(diagnostic).end);
  // GitHub takes columns only within one line.
  const std::string columns =
      start.line == end.line ? fmt::format(",col={},endColumn={}", start.column + 1, end.column + 1) : "";
  return fmt::format("{},line={},endLine={}{}", name, start.line + 1, end.line + 1, columns);
}

std::string workflow_message(const FileReport& file, const Diagnostic& diagnostic) {
  const auto line_of = [&](Range range) { return file.text().line_at(range.begin) + 1; };
  std::string message = diagnostic.message();
  for (const ReportedNote& note : file.notes_of(diagnostic))
    if (const std::optional<ShaderLine> source = file.line_to_mark(note.offset)) {
      message += fmt::format("\n{}:{}: {}", source->file, source->line, note.message);
    } else {
      message += fmt::format("\nline {}{}: {}{}", line_of(note.range), file.is_binary() ? " of the disassembly" : "",
                             note.message, from_shader(note.source));
    }
  for (const ForeignNote& note : diagnostic.finding->foreign_notes)
    message += fmt::format("\n{}:{}: {}", note.file, note.document->file().line_at(note.range.begin) + 1, note.message);
  if (file.is_binary()) {
    message += fmt::format("\nin {}, at line {} of its disassembly", file.name, line_of(file.range_of(diagnostic)));
  } else if (const std::optional<ShaderLine> source = file.shader_line_of(diagnostic)) {
    message += fmt::format("\nfrom {}:{}", source->file, source->line);
  }
  return message;
}

}  // namespace

std::string text_report(const FileReport& file, ReportStyle style) {
  return written_in_slices(file, "", [style](const FileReport& slice) {
    TextWriter writer(slice, style);
    for (size_t i = 0; i < slice.diagnostics.size(); ++i) {
      writer.headline(slice.diagnostics[i]);
      writer.details(slice.diagnostics[i], slice.fixes[i]);
    }
    return std::move(writer.text);
  });
}

std::string concise_report(const FileReport& file, ReportStyle style) {
  TextWriter writer(file, style);
  for (const Diagnostic& diagnostic : file.diagnostics) writer.headline(diagnostic);
  return std::move(writer.text);
}

std::string github_report(const FileReport& file) {
  Locator locator(file.text(), Encoding::CodePoints);
  std::string text;
  for (const Diagnostic& diagnostic : file.diagnostics)
    text += fmt::format("::{} {},title={}::{}\n",
                        diagnostic.severity == Severity::Hint ? "notice" : name_of(diagnostic.severity),
                        workflow_place(file, diagnostic, locator), diagnostic.rule().name,
                        workflow_escaped(workflow_message(file, diagnostic)));
  return text;
}

}  // namespace spvflow
