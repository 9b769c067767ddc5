#include "analysis/source/log_line.h"

#include <array>
#include <cctype>

#include "analysis/base/colours.h"
#include "analysis/source/lines.h"

namespace spvflow {

Markup markup_of(std::string_view file) {
  if (!contains(file, " &quot;")) return Markup::None;
  while (!file.empty()) {
    const std::string_view line = take_line(file);
    const std::string_view code = line.substr(std::min(line.size(), line.find("Op")));
    if (contains(code.substr(0, code.find('"')), " &quot;")) return Markup::Xml;
  }
  return Markup::None;
}

LogLine::LogLine(std::string_view raw, Markup markup) {
  while (!raw.empty()) {
    const size_t code = std::min(raw.size(), raw.find(escape_character));
    add_text(raw.substr(0, code), markup);
    raw.remove_prefix(code + control_sequence_length(raw.substr(code)));
  }
}

void LogLine::add(std::string_view shown, std::string_view source) {
  text_ += shown;
  runs_.push_back({shown, source});
}

void LogLine::add_text(std::string_view source, Markup markup) {
  constexpr std::array<Run, 7> all = {{{" ", no_break_space},
                                       {" ", "&nbsp;"},
                                       {"\"", "&quot;"},
                                       {"'", "&apos;"},
                                       {"<", "&lt;"},
                                       {">", "&gt;"},
                                       {"&", "&amp;"}}};
  const std::span spellings = std::span(all).first(markup == Markup::Xml ? all.size() : 1);
  while (!source.empty()) {
    const auto spelling =
        std::ranges::find_if(spellings, [&](const Run& some) { return source.starts_with(some.source); });
    const bool is_plain = spelling == spellings.end();
    const size_t length = !is_plain               ? spelling->source.size()
                          : markup == Markup::Xml ? source.find_first_of("&\xC2", 1)
                                                  : source.find('\xC2', 1);
    const std::string_view taken = source.substr(0, length);
    add(is_plain ? taken : spelling->shown, taken);
    source.remove_prefix(taken.size());
  }
}

std::optional<size_t> LogLine::after_prefix(std::string_view prefix) const {
  const auto is_digit = [](char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; };
  const auto skip = [](std::string_view& text, auto belongs) {
    const auto count = static_cast<size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
    text.remove_prefix(count);
    return count;
  };
  std::string_view rest = text_;
  for (prefix = trimmed(prefix); !prefix.empty(); skip(prefix, is_blank)) {
    rest = without_indent(rest);
    if (skip(prefix, is_digit) > 0) {
      if (skip(rest, is_digit) == 0) return std::nullopt;
    } else if (rest.starts_with(prefix[0])) {
      rest.remove_prefix(1);
      prefix.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  return text_.size() - rest.size();
}

std::optional<size_t> LogLine::find_instruction() const {
  constexpr size_t longest_prefix = 400;
  const std::string_view line = text_;
  const std::string_view head = line.substr(0, longest_prefix);
  for (size_t at = 0; (at = head.find_first_of("%O;", at)) != std::string_view::npos && line[at] != ';'; ++at) {
    const bool starts_word = at == 0 || is_blank(line[at - 1]) || contains(":>]|`", line.substr(at - 1, 1));
    if (starts_word && is_instruction_line(line.substr(at, longest_prefix))) return at;
  }
  return std::nullopt;
}

std::optional<size_t> LogLine::find_quoted_start() const {
  const size_t quote = text_.find_last_of("\"'`");
  if (quote == std::string::npos || !text().substr(quote + 1).starts_with("OpCapability ")) return std::nullopt;
  return quote + 1;
}

void LogLine::copy_from(size_t offset, Excerpt& excerpt) const {
  for (const Run& run : runs_) {
    const size_t skipped = std::min(offset, run.shown.size());
    offset -= skipped;
    excerpt.write(run.shown.substr(skipped), run.source.substr(skipped));
  }
}

}  // namespace spvflow
