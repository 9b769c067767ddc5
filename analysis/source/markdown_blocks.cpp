// The block structure of CommonMark. Its libraries are compiled C, which no distribution builds for all our platforms,
// and they do not say how to write a new line into a block.

#include "analysis/source/markdown_blocks.h"

#include <optional>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

constexpr size_t code_indent = 4;

// Reads a line by columns, where a tab may be used up in part.
class ColumnCursor {
 public:
  explicit ColumnCursor(std::string_view line) : rest_(line) {}

  // With no part of a tab that has been started.
  std::string_view rest() const { return rest_; }
  std::string_view words() const { return without_indent(rest_); }
  bool is_blank() const { return words().empty() || words()[0] == '\n' || words()[0] == '\r'; }

  size_t indent() const {
    size_t column = start_;
    for (size_t at = 0; at < rest_.size() && (rest_[at] == ' ' || rest_[at] == '\t'); ++at)
      column = after(rest_[at], column);
    return column - column_;
  }

  // Passes at most so many columns of indentation.
  void skip_indent(size_t columns) {
    for (const size_t wanted = column_ + columns; (column_ = std::min(wanted, start_)) < wanted;
         rest_.remove_prefix(1)) {
      if (!rest_.starts_with(' ') && !rest_.starts_with('\t')) return;
      start_ = after(rest_[0], start_);
    }
  }

  // Passes the indentation, and a mark of this length.
  void skip_mark(size_t length) {
    skip_indent(indent());
    rest_.remove_prefix(length);
    column_ = start_ += length;
  }

 private:
  static size_t after(char blank, size_t column) { return blank == '\t' ? (column / 4 + 1) * 4 : column + 1; }

  std::string_view rest_;
  size_t start_ = 0;   // the column of `rest_`
  size_t column_ = 0;  // less than that within a tab
};

size_t run_length(std::string_view text, std::string_view of) {
  return std::min(text.size(), text.find_first_not_of(of));
}

bool ends_mark(std::string_view text, size_t at) { return at >= text.size() || is_blank(text[at]); }

// Each of these is given a line that is not blank, without its indentation.

std::string_view fence_marks(std::string_view words) {
  const std::string_view marks = words.substr(0, run_length(words, words[0] == '~' ? "~" : "`"));
  return marks.size() < 3 || (marks[0] == '`' && contains(words.substr(marks.size()), "`")) ? "" : marks;
}

bool is_thematic_break(std::string_view words) {
  return contains("-*_", words.substr(0, 1)) && run_length(words, std::string{words[0]} + " \t\r\n") == words.size() &&
         std::ranges::count(words, words[0]) >= 3;
}

bool is_underline(std::string_view words) {
  return (words[0] == '=' || words[0] == '-') && run_length(words, words.substr(0, 1)) == trimmed(words).size();
}

bool is_heading(std::string_view words) {
  const size_t level = run_length(words, "#");
  return level >= 1 && level <= 6 && ends_mark(words, level);
}

// `-` or `12)`. Empty if there is none.
std::string_view list_marker(std::string_view words) {
  const size_t digits = run_length(words, "0123456789");
  const bool is_marker = digits < words.size() && digits <= 9 && ends_mark(words, digits + 1) &&
                         contains(digits == 0 ? "-+*" : ".)", words.substr(digits, 1));
  return is_marker ? words.substr(0, digits + 1) : "";
}

enum class After : uint8_t { Paragraph, OtherBlock };

// What ends the block of HTML that starts here: some text, or where that is empty a blank line.
std::optional<std::string> html_ending(std::string_view words, After after) {
  constexpr std::string_view verbatim_tags = " pre script style textarea ";
  constexpr std::string_view block_tags =
      " address article aside base basefont blockquote body caption center col colgroup dd details dialog dir div dl dt "
      "fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link "
      "main menu menuitem nav noframes ol optgroup option p param search section summary table tbody td tfoot th thead "
      "title tr track ul ";
  if (words[0] != '<') return std::nullopt;
  if (words.starts_with("<!--")) return "-->";
  if (words.starts_with("<?")) return "?>";
  if (words.starts_with("<![CDATA[")) return "]]>";
  const bool is_declaration = words.starts_with("<!");
  const bool closes = words.starts_with("</");
  const std::string tag = in_lower_case(trimmed(words.substr(is_declaration || closes ? 2 : 1)));
  const std::string name = tag.substr(0, run_length(tag, "abcdefghijklmnopqrstuvwxyz0123456789-"));
  if (name.empty() || name[0] < 'a') return std::nullopt;
  if (is_declaration) return ">";
  if (!ends_mark(tag, name.size()) && tag[name.size()] != '>' && tag.substr(name.size(), 2) != "/>")
    return std::nullopt;
  if (!closes && contains(verbatim_tags, " " + name + " ")) return "</" + name + ">";
  const bool is_lone_tag = after != After::Paragraph && tag.find('>') == tag.size() - 1;
  return is_lone_tag || contains(block_tags, " " + name + " ") ? std::optional<std::string>("") : std::nullopt;
}

class BlockSplitter {
 public:
  void read(std::string_view whole) {
    whole_ = whole;
    ColumnCursor line(whole);
    size_t matched = 0;
    while (matched < containers_.size() && continues(containers_[matched], line)) ++matched;
    if (matched == containers_.size() && continue_leaf(line)) return;
    if (leaf_ != Leaf::Paragraph) leaf_ = Leaf::None;
    while (open_container(line, matched)) ++matched;
    if (line.is_blank()) return add_prose(line, Leaf::None, matched);
    if (line.indent() < code_indent && open_leaf(line, matched)) return;
    // A paragraph goes on even without the marks of its quotes and lists.
    if (leaf_ == Leaf::Paragraph) return add_prose(line, Leaf::Paragraph, containers_.size());
    if (line.indent() < code_indent) return add_prose(line, Leaf::Paragraph, matched);
    open_code(Leaf::IndentedCode, matched, code_indent);
    add_code(line);
  }

  std::vector<MarkdownBlock> blocks;

 private:
  using Kind = MarkdownBlock::Kind;
  enum class Leaf : uint8_t { None, Paragraph, Fence, IndentedCode, Html, Comment };

  // A quote or a list item.
  struct Container {
    size_t indent;  // 0 for a quote
    bool is_empty;
  };

  static bool take_quote_mark(ColumnCursor& line) {
    if (line.indent() >= code_indent || !line.words().starts_with('>')) return false;
    line.skip_mark(1);
    line.skip_indent(1);
    return true;
  }

  bool continues(Container& container, ColumnCursor& line) {
    if (container.indent == 0) return take_quote_mark(line);
    if (line.is_blank() ? container.is_empty : line.indent() < container.indent) return false;
    container.is_empty = false;
    if (line.indent() < container.indent) short_line_ = whole_.data();
    line.skip_indent(container.indent);
    return true;
  }

  bool continue_leaf(ColumnCursor& line) {
    switch (leaf_) {
      case Leaf::Fence:
        if (line.indent() < code_indent && line.words().starts_with(ending_) &&
            run_length(line.words(), ending_) == trimmed(line.words()).size()) {
          leaf_ = Leaf::None;
        } else {
          add_code(line);
        }
        return true;
      case Leaf::IndentedCode:
        if (!line.is_blank() && line.indent() < code_indent) return false;
        add_code(line);
        return true;
      case Leaf::Html:
      case Leaf::Comment: add_html(line); return true;
      default: return false;
    }
  }

  // `matched` containers go on in this line, and the new one is within those.
  bool open_container(ColumnCursor& line, size_t matched) {
    constexpr size_t deepest = 64;  // each is visited for every line
    if (line.is_blank() || line.indent() >= code_indent || matched == deepest) return false;
    Container container{0, false};
    if (!take_quote_mark(line)) {
      const std::string_view marker = list_marker(line.words());
      if (marker.empty() || is_thematic_break(line.words())) return false;
      ColumnCursor item = line;
      item.skip_mark(marker.size());
      const bool starts_list = marker.size() == 1 || marker.substr(0, marker.size() - 1) == "1";
      if (interrupts_paragraph(matched) && (item.is_blank() || !starts_list)) return false;
      const size_t gap = item.is_blank() || item.indent() > code_indent ? 1 : item.indent();
      container = {line.indent() + marker.size() + gap, item.is_blank()};
      item.skip_indent(gap);
      line = item;
    }
    enter(Leaf::None, matched);
    containers_.push_back(container);
    return true;
  }

  bool interrupts_paragraph(size_t matched) const { return leaf_ == Leaf::Paragraph && matched == containers_.size(); }

  bool open_leaf(const ColumnCursor& line, size_t matched) {
    const std::string_view words = line.words();
    if (const std::string_view marks = fence_marks(words); !marks.empty()) {
      open_code(Leaf::Fence, matched, line.indent());
      blocks.back().info = words.substr(marks.size());
      ending_ = marks;
    } else if (auto ending = html_ending(words, leaf_ == Leaf::Paragraph ? After::Paragraph : After::OtherBlock)) {
      ending_ = std::move(*ending);
      enter(words.starts_with("<!--") ? Leaf::Comment : Leaf::Html, matched);
      add_html(line);
    } else if (is_heading(words) || is_thematic_break(words) ||
               (interrupts_paragraph(matched) && is_underline(words))) {
      add_prose(line, Leaf::None, matched);
    } else {
      return false;
    }
    return true;
  }

  void enter(Leaf leaf, size_t containers) {
    containers_.resize(containers);
    leaf_ = leaf;
  }

  void open_code(Leaf leaf, size_t containers, size_t indent) {
    enter(leaf, containers);
    indent_ = indent;
    MarkdownBlock& code = blocks.emplace_back();
    code.kind = leaf == Leaf::Fence ? Kind::Fence : Kind::IndentedCode;
    for (const Container& container : containers_)
      code.margin += container.indent == 0 ? "> " : std::string(container.indent, ' ');
    code.margin.append(indent, ' ');
  }

  void add_code(ColumnCursor line) {
    const bool has_margin = !line.is_blank() || (line.indent() >= indent_ && short_line_ != whole_.data());
    line.skip_indent(indent_);
    blocks.back().lines.push_back({whole_, line.rest(), has_margin});
  }

  void add_html(const ColumnCursor& line) {
    add_text(leaf_ == Leaf::Comment ? Kind::Comment : Kind::Prose, line.rest());
    if (ending_.empty() ? line.is_blank() : contains(in_lower_case(line.rest()), ending_)) leaf_ = Leaf::None;
  }

  void add_prose(const ColumnCursor& line, Leaf leaf, size_t containers) {
    enter(leaf, containers);
    add_text(Kind::Prose, line.rest());
  }

  void add_text(Kind kind, std::string_view text) {
    if (blocks.empty() || blocks.back().kind != kind) blocks.emplace_back().kind = kind;
    blocks.back().lines.push_back({whole_, text, true});
  }

  std::string_view whole_;            // the line that is being read
  const char* short_line_ = nullptr;  // the last that lacked the indentation of a list item
  std::vector<Container> containers_;
  Leaf leaf_ = Leaf::None;
  size_t indent_ = 0;   // of the open code
  std::string ending_;  // of the open fence or HTML
};

}  // namespace

std::vector<MarkdownBlock> split_markdown(std::string_view page) {
  BlockSplitter splitter;
  while (!page.empty()) splitter.read(take_line(page));
  return std::move(splitter.blocks);
}

}  // namespace spvflow
