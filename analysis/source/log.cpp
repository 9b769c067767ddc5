#include "analysis/source/log.h"

#include <set>
#include <utility>

#include "analysis/source/lines.h"
#include "analysis/source/log_line.h"

namespace spvflow {
namespace {

constexpr std::string_view before_pass = "; IR before pass ";
constexpr std::string_view after_last_pass = "; IR after last pass";

// The whole line, unless the string or element that holds a module ends directly after its last instruction.
std::string_view before_closing_quote(std::string_view line) {
  constexpr std::string_view last = "OpFunctionEnd";
  const std::string_view code = without_indent(line);
  const bool closes = code.starts_with(last) && code.substr(last.size(), 1).find_first_of("\"'`<)") == 0;
  return closes ? line.substr(0, line.size() - code.size() + last.size()) : line;
}

// The whole line, unless a span of code ends in it.
std::string_view before_closing_backtick(std::string_view line) {
  const std::string_view code = trimmed(line);
  if (!code.ends_with('`') && !code.ends_with("`.")) return line;
  const size_t last = line.substr(0, line.rfind('`')).find_last_not_of('`');
  return last == std::string_view::npos || leaves_string_open(line, false) ? line : line.substr(0, last + 1);
}

// `@@ -1,20 +1,20 @@`
bool opens_hunk(std::string_view line) { return line.starts_with("@@") && contains(line.substr(2), "@@"); }

// The line's directive to spvflow, if it has one outside a comment of the assembly.
std::string_view host_comment_in(std::string_view line) {
  const size_t word = line.find("spvflow:");
  if (word == std::string_view::npos) return {};
  const size_t marks = line.substr(0, word).find_last_not_of(" \t/*#<!-") + 1;
  const bool is_comment = !trimmed(line.substr(marks, word - marks)).empty();
  return is_comment && !without_indent(line).starts_with(';') && !is_instruction_line(line) ? line.substr(marks) : "";
}

struct LoggedInstruction {
  explicit LoggedInstruction(std::string_view line) : operands(trimmed(line)) {
    if (operands.starts_with('%')) {
      result = take_word(operands);
      take_word(operands);
    }
    op = find_opcode(take_word(operands));
  }

  // Of an OpEntryPoint or an OpFunctionCall.
  std::string_view function() const {
    std::string_view rest = operands;
    take_word(rest);
    return take_word(rest);
  }

  std::string_view operands;
  std::string_view result;
  Op op;
};

struct Logged {
  Excerpt excerpt;
  std::string prefix;
  Op last = Op::Unrecognized;
  size_t last_start = 0;
  bool has_declarations = false;
  bool is_pasted = false;
  bool is_of_diff = false;
  bool past_settings = false;
  bool in_string = false;
  bool has_one_line = false;                     // whose prefix may only be what opens the module
  bool interrupted = false;                      // by other lines, since its last instruction
  std::set<std::string, std::less<>> functions;  // and the results of unreadable lines, which may be ones
  std::set<std::string, std::less<>> wanted_functions;
};

class LogReader {
 public:
  LogReader(HostSource& source, Surroundings surroundings, Markup markup)
      : source_(source), surroundings_(surroundings), markup_(markup) {}

  void read(std::string_view raw) {
    if (opens_hunk(raw)) return start_hunk(raw);
    in_hunk_ = in_hunk_ && contains(" +-\\\r\n", raw.substr(0, 1));
    if (is_in_diff() || (is_pasted() && !is_in_string())) {
      if (raw.starts_with('-') || raw.starts_with("\\ ")) return;
      if (raw.starts_with('+') || (is_in_diff() && raw.starts_with(' '))) raw.remove_prefix(1);
    }
    const std::string_view code = before_closing_quote(raw);
    if (!is_in_string()) source_.add_comment(host_comment_in(raw));
    read(LogLine(is_in_string() ? code : before_closing_backtick(code), markup_));
    if (code.size() < raw.size() && raw[code.size()] != '`') finish_module();
  }

  void finish() { finish_module(); }

 private:
  bool is_in_diff() const { return in_hunk_ || surroundings_ == Surroundings::Diff; }
  bool is_pasted() const { return is_in_diff() || surroundings_ == Surroundings::Paste; }
  bool is_in_string() const { return module_ && module_->in_string; }

  void start_hunk(std::string_view heading) {
    finish_module();
    passed_over_.clear();
    in_hunk_ = true;
    follows_elision_ = !contains(heading, "+1,");
  }

  void read(LogLine line) {
    if (is_in_string() && continue_string(line)) return;
    if (names_a_pass(line.text())) return start_pass(line.text());
    std::optional<size_t> own = module_ ? line.after_prefix(module_->prefix) : std::nullopt;
    const bool may_lack_prefix = module_ && (module_->has_one_line || is_pasted());
    if (const std::string_view all = trimmed(line.text()); !own && may_lack_prefix && (all.empty() || all[0] == ';'))
      own = 0;
    std::optional<size_t> start = own && is_instruction_line(line.text().substr(*own)) ? own : line.find_instruction();
    if (!start && surroundings_ != Surroundings::Log) start = line.find_quoted_start();
    // A mistyped instruction is the module's own fault, and not a line from elsewhere.
    if (own && start != own && is_mistyped(line.text().substr(*own))) {
      module_->last = Op::Unrecognized;
      module_->functions.emplace(LoggedInstruction(line.text().substr(*own)).result);
      return append(line, *own);
    }
    const std::string_view rest = own ? trimmed(line.text().substr(*own)) : "?";
    const bool is_other_text = !rest.empty() && !rest.starts_with(';') && !(is_pasted() && rest.starts_with("//"));
    if (is_pasted() && is_elision(own ? rest : line.text())) return leave_out();
    const bool ends_paste =
        is_pasted() && module_ && is_other_text && !(start && (start == own || module_->has_one_line));
    // The capabilities may go on below a remark.
    const bool parts_capabilities = ends_paste && !module_->past_settings;
    if (ends_paste) finish_module();
    if (start && take_instruction(line, *start, own.has_value())) return;
    if (trimmed(line.text()).ends_with("; SPIR-V")) finish_module();
    if (module_ && is_other_text) module_->interrupted = true;
    follows_elision_ = parts_capabilities || (follows_elision_ && trimmed(line.text()).empty());
    passed_over_.push_back(std::move(line));
  }

  void leave_out() {
    follows_elision_ = !module_;
    if (module_) module_->excerpt.hole(std::string(unknown_text) + "\n", module_->excerpt.end());
  }

  // A dump shows the module before each pass, which is what the pass before it made.
  void start_pass(std::string_view line) {
    finish_module();
    passed_over_.clear();
    const size_t at = line.find(before_pass);
    const std::string next(at == std::string_view::npos ? "" : trimmed(line.substr(at + before_pass.size())));
    if (!pass_.empty()) {
      place_in_passes_ = "after pass " + pass_;
    } else {
      place_in_passes_ = next.empty() ? "after the last pass" : "before the first pass, " + next;
    }
    pass_ = next;
  }

  bool continue_string(const LogLine& line) {
    const size_t start = line.after_prefix(module_->prefix).value_or(0);
    const std::string_view rest = line.text().substr(start);
    // Then the string was cut off, or its quote is a stray one.
    if (names_a_pass(rest) || contains(rest, " = OpType") || contains(rest, " = OpLabel"))
      return module_->in_string = false;
    append(line, start + (!module_->prefix.empty() && rest.starts_with(' ') ? 1 : 0));
    return true;
  }

  bool take_instruction(const LogLine& line, size_t start, bool has_own_prefix) {
    const LoggedInstruction instruction(line.text().substr(start));
    const Op op = instruction.op;
    if (module_ && starts_another(op)) finish_module();
    if (!module_ && op != Op::Capability && op != Op::Function && !is_in_diff()) return false;
    // After its last function, a log may quote instructions in its messages.
    if (module_ && module_->last == Op::FunctionEnd && module_->interrupted && op != Op::Function) return false;
    // A change of prefix is allowed on adjacent lines (a title, or a log level). After other lines it marks a message.
    if (module_ && !has_own_prefix && module_->interrupted) return false;
    const bool is_first = !module_;
    if (is_first) {
      module_.emplace().has_declarations = op == Op::Capability;
      module_->is_pasted = is_pasted();
      module_->is_of_diff = is_in_diff();
      if (std::exchange(follows_elision_, false)) module_->excerpt.origin.fidelity = Fidelity::Partial;
      module_->excerpt.origin.pass = std::exchange(place_in_passes_, "");
    }
    if (!has_own_prefix || module_->excerpt.text().empty() ||
        !trimmed(line.text().substr(0, start)).ends_with(module_->prefix))
      module_->prefix = trimmed(line.text().substr(0, start));
    take_comments_above();
    append(line, start);
    module_->last = op;
    module_->has_one_line = is_first;
    module_->past_settings |= op != Op::Capability;
    if (op == Op::Function || op == Op::Unrecognized) module_->functions.emplace(instruction.result);
    if (op == Op::EntryPoint || (op == Op::FunctionCall && module_->excerpt.origin.pass.empty()))
      module_->wanted_functions.emplace(instruction.function());
    return true;
  }

  bool is_mistyped(std::string_view rest) const {
    return !module_->interrupted && without_indent(rest).starts_with('%') &&
           (module_->last != Op::FunctionEnd || contains(rest, "OpFunction "));
  }

  bool starts_another(Op op) const {
    if (op == Op::Capability) return module_->past_settings && (module_->interrupted || !module_->functions.empty());
    // A function by itself may be quoted twice, as it was and as it is.
    return op == Op::Function && module_->interrupted && module_->wanted_functions.empty() &&
           !module_->has_declarations;
  }

  // Comments carry the version, and `allow`.
  void take_comments_above() {
    const auto comment_in = [&](const LogLine& line) {
      const std::optional<size_t> start = line.after_prefix(module_->prefix);
      const std::string_view rest = start ? trimmed(line.text().substr(*start)) : "?";
      return rest.empty() || rest.starts_with(';') ? start : std::nullopt;
    };
    auto first = passed_over_.end();
    while (first != passed_over_.begin() && comment_in(first[-1])) --first;
    for (const LogLine& line : std::span(first, passed_over_.end())) copy_line(line, *comment_in(line));
    passed_over_.clear();
  }

  // The line may have been cut off before its ending.
  void copy_line(const LogLine& line, size_t start) {
    Excerpt& excerpt = module_->excerpt;
    line.copy_from(start, excerpt);
    if (!excerpt.text().empty() && !excerpt.text().ends_with('\n')) excerpt.write("\n", excerpt.end());
  }

  void append(const LogLine& line, size_t start) {
    if (!module_->in_string) module_->last_start = module_->excerpt.text().size();
    copy_line(line, start);
    module_->in_string = leaves_string_open(line.text().substr(start), module_->in_string);
    module_->interrupted = false;
  }

  void finish_module() {
    if (!module_) return;
    Logged module = std::move(*std::exchange(module_, std::nullopt));
    const TextScan found = scan_text(module.excerpt.text());
    // A message may quote an instruction or two.
    if (module.is_of_diff         ? !found.is_assembly()
        : module.has_declarations ? !found.has_memory_model
                                  : !found.has_blocks)
      return;
    const bool may_be_program = surroundings_ == Surroundings::Program;
    if (may_be_program ? !module.has_declarations : module.is_pasted && found.results == 0) return;
    // A program's literals are not yet assembly, and FileCheck's patterns never will be.
    if ((may_be_program || module.is_pasted) &&
        (found.has_escapes || contains(module.prefix, "\"") || contains(module.prefix, "CHECK")))
      return;
    const bool stops_early = found.ends_in_function || module.in_string || module.last == Op::Unrecognized ||
                             !std::ranges::includes(module.functions, module.wanted_functions);
    Origin& origin = module.excerpt.origin;
    if (stops_early || may_be_program || !found.is_whole()) origin.fidelity = Fidelity::Partial;
    if (stops_early && module.has_declarations && !may_be_program && !module.is_pasted)
      origin.missing_part = MissingPart::CutShort;
    origin.stands_alone = module.is_pasted;
    // The cut may have gone through the last instruction.
    if (stops_early && module.last != Op::FunctionEnd && (!module.is_of_diff || module.in_string))
      module.excerpt.truncate(module.last_start);
    source_.add(std::move(module.excerpt), found);
  }

  HostSource& source_;
  Surroundings surroundings_;
  Markup markup_;
  bool in_hunk_ = false;
  bool follows_elision_ = false;  // so a module that starts here may lack its first lines
  std::optional<Logged> module_;
  std::vector<LogLine> passed_over_;  // since the last instruction
  std::string pass_;
  std::string place_in_passes_;
};

}  // namespace

bool names_a_pass(std::string_view line) { return contains(line, before_pass) || contains(line, after_last_pass); }

void find_listings(std::span<const std::string_view> lines, Surroundings surroundings, HostSource& source) {
  if (lines.empty()) return;
  LogReader reader(source, surroundings, markup_of({lines.front().data(), lines.back().data() + lines.back().size()}));
  for (const std::string_view line : lines) reader.read(line);
  reader.finish();
}

Source read_log(std::string_view file, Surroundings surroundings) {
  HostSource host(file);
  find_listings(split_lines(without_byte_order_mark(file)), surroundings, host);
  Source source = host.finish();
  source.why_read_only =
      surroundings == Surroundings::Diff ? "it is a patch, which an edit would break" : "a log is read-only";
  return source;
}

}  // namespace spvflow
