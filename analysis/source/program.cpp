// Follows how a program puts strings together, and takes those that read as assembly.

#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

#include "analysis/source/lines.h"
#include "analysis/source/readers.h"
#include "analysis/source/string_joins.h"
#include "analysis/source/string_literal.h"
#include "analysis/source/string_uses.h"
#include "analysis/source/written_words.h"

namespace spvflow {
namespace {

// Whether it starts as a message about an instruction does: "OpTypeArray Length <id> 2 is not a constant".
bool starts_with_sentence(std::string_view text) {
  std::string_view line = first_line(trimmed(text));
  line = trimmed(line.substr(0, line.find_first_of(";\"")));
  size_t plain_words = 0;
  while (!line.empty() && plain_words < 2)
    plain_words =
        take_word(line).find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos ? plain_words + 1 : 0;
  return plain_words == 2;
}

// Whether a program would assemble it, and not only compare it with what a tool prints.
bool reads_as_module(std::string_view text, const TextScan& found) {
  return found.is_assembly() && !has_diff_lines(text) && (found.has_memory_model || !starts_with_sentence(text));
}

class ProgramReader {
 public:
  ProgramReader(const Reading& reading, Language language)
      : reading_(reading), split_(split_program(reading.file, language)), source_(reading.file) {}

  Source read() {
    while (at_ < split_.size()) {
      if (token(at_).is_string()) {
        read_expression();
      } else {
        ++at_;
      }
    }
    find_lone_preambles();
    find_later_uses();
    add_constant_joins();
    for (Assembly& one : found_)
      if (one.uses == 0 || one.searches < one.uses) source_.add(std::move(one.excerpt), one.scan_text);
    for (const WrittenWords& words : find_number_lists(split_)) add_written_words(words, {}, reading_, source_);
    for (const std::string_view comment : split_.comments) source_.add_comment(comment);
    Source source = source_.finish();
    source.layout_matters = true;
    return source;
  }

 private:
  using Kind = ProgramToken::Kind;

  struct Assembly {
    Excerpt excerpt;
    TextScan scan_text;
    Place variable;  // of the name that it is assigned to, or negative
    Place start;
    bool lacks_only_functions = false;
    size_t uses = 0;      // of that variable
    size_t searches = 0;  // for it in other text, among those
  };

  struct Choice {
    Place first_stop;  // of its first branch
    Place stop;
  };

  const ProgramToken& token(Place place) const { return split_[place]; }
  bool joins(Place place) const { return joins_strings(token(place)); }
  bool extends(Place place) const { return extends_string(token(place)); }

  // Reads a literal with all that is joined to its right.
  void read_expression() {
    Excerpt excerpt;
    LiteralWriter writer(excerpt, split_.language);
    Place open_constructors = constructor_before(split_, at_) > 0 ? 1 : 0;
    const Place start = at_ - constructor_before(split_, at_);
    const ProgramToken& before = token(start - 1);
    const bool follows_macro = before.is_word() && !before.is("return") && !token(start - 2).is("define");
    if (extends(start - 1) || follows_macro || before.kind == Kind::Conditional || token(start - 2).is("append"))
      write_hole(excerpt, token(at_).text.substr(0, 0));
    std::string_view condition;
    for (bool goes_on = true; goes_on;) {
      const ProgramToken& current = token(at_);
      if (const std::optional<Choice> choice = choice_at(at_);
          choice && (condition.empty() || condition == trimmed(current.text))) {
        condition = trimmed(current.text);
        for (++at_; at_ < choice->first_stop; ++at_) writer.write(token(at_));
        at_ = choice->stop;
      } else if (is_continued(start)) {
        at_ += 3;
      } else if (current.is_string()) {
        writer.write(current);
        at_ += token(at_ + 1).is("s") || token(at_ + 1).is("sv") ? 2 : 1;
      } else if (current.is(")") && open_constructors > 0) {
        --open_constructors;
        ++at_;
      } else if (joins(at_)) {
        goes_on = read_operand(excerpt, open_constructors);
      } else {
        // A macro goes on, unless this is the line after its `#define`.
        const bool is_macro = current.is_word() && !token(start - 2).is("define") && split_.language == Language::Cpp;
        at_ += is_macro ? 1 : 0;
        if (is_macro || current.kind == Kind::Conditional) write_hole(excerpt, current.text);
        goes_on = is_macro;
      }
    }
    // A fix for one branch could break the others.
    if (!condition.empty()) excerpt.forbid_edits();
    excerpt.origin.has_unread_branches = !condition.empty();
    keep(std::move(excerpt), start);
  }

  // `#if` to `#endif` with nothing but literals in each branch.
  std::optional<Choice> choice_at(Place place) const {
    const auto is_directive = [&](Place at, std::string_view name) {
      return token(at).kind == Kind::Conditional && without_indent(token(at).text.substr(1)).starts_with(name);
    };
    if (!is_directive(place, "if") || contains(token(place).text, "if 0")) return std::nullopt;
    while (token(++place).is_string()) continue;
    const Place first_stop = place;
    while (token(place).is_string() || is_directive(place, "el")) ++place;
    return is_directive(place, "endif") ? std::optional(Choice{first_stop, place + 1}) : std::nullopt;
  }

  // Whether the statement ends here, and the next adds a literal to the same variable: `s += "a"; s += "b";`.
  bool is_continued(Place start) const {
    const ProgramToken& above = token(start - 3);
    const bool is_unconditional =
        above.is(";") || above.is("{") || above.is("}") || (token(start - 1).is("=") && above.is("string"));
    return token(at_).is(";") && is_unconditional && (extends(start - 1) || token(start - 1).is("=")) &&
           token(at_ + 1).is(token(start - 2).text) && (token(at_ + 2).is("+=") || token(at_ + 2).is("<<")) &&
           token(at_ + 3).is_string();
  }

  // Passes a `+` or `<<`, and what follows unless that is a literal. False if the expression cannot be followed
  // further.
  bool read_operand(Excerpt& excerpt, Place& open_constructors) {
    const Place first = ++at_;
    for (const Place length : {0, 2, 4})
      if (token(first + length).is_string() && constructor_before(split_, first + length) == length) {
        open_constructors += length > 0 ? 1 : 0;
        at_ += length;
        return true;
      }
    const bool is_whole = skip_operand();
    if (at_ == first) return false;
    const std::string_view last = token(at_ - 1).text;
    const std::string_view operand(token(first).text.data(), last.data() + last.size());
    if (last == "endl" || operand == "'\\n'") {
      excerpt.end_editable();
      excerpt.write("\n", operand);
    } else {
      write_hole(excerpt, operand);
    }
    return is_whole;
  }

  // False where it stops at a literal of several lines, which may be assembly in its own right.
  bool skip_operand() {
    for (size_t depth = 0; token(at_).kind != Kind::End; ++at_) {
      const ProgramToken& current = token(at_);
      if (current.kind == Kind::RawLiteral || (current.is_string() && contains(current.contents, "\\n"))) return false;
      if (current.kind == Kind::Conditional) break;
      if (current.kind != Kind::Punctuation || current.is("::")) continue;
      if (contains("([{", current.text)) {
        ++depth;
      } else if (contains(")]}", current.text)) {
        if (depth-- == 0) break;
      } else if (depth == 0 && (joins(at_) || contains(";,?:", current.text))) {
        break;
      }
    }
    return true;
  }

  // A variable is the same each time, so it keeps its name; a call need not be.
  void write_hole(Excerpt& excerpt, std::string_view expression) {
    const bool is_variable =
        !expression.empty() && expression.find_first_of(" \t\r\n;\"'(+-=") == std::string_view::npos;
    const std::string hole = is_variable ? fmt::format("${{{}}}", expression) : fmt::format("${{{}}}", at_);
    const std::string_view next = token(joins(at_) ? at_ + 1 : at_).contents;
    const std::string_view written = trimmed(excerpt.text());
    // Where an instruction follows at once, the hole must have ended a line, and may hold whole ones.
    if (!(without_indent(next).starts_with('%') || is_shaped_like_opcode(without_indent(next))) ||
        !is_instruction_line(next.substr(0, next.find_first_of("\\\n"))) || written.ends_with('='))
      return excerpt.hole(hole, expression);
    excerpt.hole(excerpt.at_line_start() ? hole + "\n" : fmt::format("{0}\n{0}\n", hole), expression);
  }

  void keep(Excerpt excerpt, Place start) {
    if (!contains(excerpt.text(), "Op")) return;
    TextScan found = scan_text(excerpt.text());
    if (found.has_escapes && contains(excerpt.text(), "%%")) {
      excerpt = excerpt.as_format();
      found = scan_text(excerpt.text());
    }
    const StringUse use = use_of_string(split_, start, at_);
    if (!reads_as_module(excerpt.text(), found) || use == StringUse::Sought ||
        (use == StringUse::Asserted && !found.is_whole()))
      return;
    excerpt.origin.is_program_string = true;
    const bool is_preamble = token(start - 1).is("return") && (found.functions == 0 || found.ends_in_function);
    const bool lacks_only_functions =
        found.has_settings() && found.has_types && found.has_entry_point && found.functions == 0;
    if (!found.is_whole() || is_preamble || use != StringUse::Whole) excerpt.origin.fidelity = Fidelity::Partial;
    found_.push_back({std::move(excerpt), found, variable_before(split_, start), start, lacks_only_functions});
  }

  // The names that stand between a type and a `(`, and those that are given a lambda.
  std::unordered_set<std::string_view> functions_of_this_file() const {
    std::unordered_set<std::string_view> names;
    for (Place place = 1; place < split_.size(); ++place) {
      const ProgramToken& type = token(place - 2);
      const bool follows_type =
          (type.kind == Kind::Word && !type.is("return")) || type.is(">") || type.is("&") || type.is("*");
      if ((token(place).is("(") && follows_type) || (token(place).is("=") && token(place + 1).is("[")))
        names.insert(token(place - 1).text);
    }
    return names;
  }

  // Whether, up to the end of its block, the variable is used, and only as a whole argument of a function from
  // elsewhere, with no other string of assembly at hand that the function could join it to.
  bool is_passed_alone(Place variable, Place stop, const std::unordered_set<std::string_view>& own_functions) const {
    std::vector<std::string_view> callees;
    bool is_used = false;
    for (Place place = variable + 1, depth = 0; place < stop; ++place) {
      const ProgramToken& current = token(place);
      depth += current.is("{") ? 1 : current.is("}") ? -1 : 0;
      if (depth < 0) return is_used;
      if (current.is("(")) callees.push_back(token(place - 1).text);
      if (current.is(")") && !callees.empty()) callees.pop_back();
      if (!current.is(token(variable).text)) continue;
      is_used = (token(place - 1).is("(") || token(place - 1).is(",")) &&
                (token(place + 1).is(")") || token(place + 1).is(",")) && depth == 0 && callees.size() == 1 &&
                !own_functions.contains(callees.back());
      if (!is_used) return false;
    }
    return false;
  }

  // Declarations with an entry point and no function are a preamble, unless their block uses them as they are.
  void find_lone_preambles() {
    if (std::ranges::none_of(found_, &Assembly::lacks_only_functions)) return;
    const std::unordered_set<std::string_view> own_functions = functions_of_this_file();
    for (size_t i = 0; i < found_.size(); ++i) {
      Assembly& one = found_[i];
      const Place stop = i + 1 < found_.size() ? found_[i + 1].start : split_.size();
      if (one.lacks_only_functions && one.variable >= 0 &&
          (i == 0 || block_ends_between(found_[i - 1].start, one.start)) &&
          is_passed_alone(one.variable, stop, own_functions))
        one.excerpt.origin.fidelity = Fidelity::Exact;
    }
  }

  bool block_ends_between(Place first, Place stop) const {
    for (Place depth = 0; first < stop; ++first)
      if ((depth += token(first).is("{") ? 1 : token(first).is("}") ? -1 : 0) < 0) return true;
    return false;
  }

  // What looks whole is only a piece if its variable is joined to something, or altered, further down.
  void find_later_uses() {
    std::unordered_map<Place, Assembly*> assigned;
    for (Assembly& one : found_) assigned.emplace(one.variable, &one);
    std::unordered_map<std::string_view, Assembly*> by_name;
    for (Place place = 0; place < split_.size(); ++place) {
      if (token(place).kind != Kind::Word) continue;
      const auto known = by_name.find(token(place).text);
      if (const auto value = assigned.find(place); value != assigned.end()) {
        by_name[token(place).text] = value->second;
      } else if (known != by_name.end() && token(place + 1).is("=") && token(place - 1).is_word()) {
        by_name.erase(known);
      } else if (known != by_name.end()) {
        const StringUse use = use_of_string(split_, place, place + 1);
        if (use == StringUse::Altered) known->second->excerpt.origin.fidelity = Fidelity::Partial;
        known->second->searches += use == StringUse::Sought ? 1 : 0;
        ++known->second->uses;
      }
    }
  }

  // A sum of constants that makes a whole module takes the place of its pieces.
  void add_constant_joins() {
    if (found_.empty()) return;
    std::unordered_set<Place> joined;
    std::vector<Assembly> modules;
    for (const std::vector<LiteralRun>& runs : find_constant_joins(split_, reading_.file.size())) {
      Excerpt excerpt = excerpt_of(runs);
      const TextScan found = scan_text(excerpt.text());
      if (!found.is_whole() || !reads_as_module(excerpt.text(), found)) continue;
      for (const LiteralRun& run : runs) joined.insert(run.start - constructor_before(split_, run.start));
      modules.push_back({std::move(excerpt), found, -1, runs.back().start});
    }
    std::erase_if(found_, [&](const Assembly& piece) { return joined.contains(piece.start); });
    std::ranges::move(modules, std::back_inserter(found_));
    std::ranges::stable_sort(found_, {}, &Assembly::start);
  }

  Excerpt excerpt_of(const std::vector<LiteralRun>& runs) const {
    Excerpt excerpt;
    excerpt.origin.is_program_string = true;
    for (const LiteralRun& run : runs) {
      excerpt.start_part();
      const size_t editable = excerpt.editable_ranges.size();
      LiteralWriter writer(excerpt, split_.language);
      for (Place place = run.start; place < run.stop; ++place) writer.write(token(place));
      excerpt.end_editable();
      // A fix for one of its uses could break another.
      if (run.is_shared) excerpt.editable_ranges.resize(editable);
    }
    return excerpt;
  }

  const Reading& reading_;
  ProgramTokens split_;
  HostSource source_;
  Place at_ = 0;
  std::vector<Assembly> found_;
};

}  // namespace

Source read_program(const Reading& reading, Language language) { return ProgramReader(reading, language).read(); }

}  // namespace spvflow
