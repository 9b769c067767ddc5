#include <fmt/format.h>

#include <set>
#include <utility>

#include "analysis/source/lines.h"
#include "analysis/source/log_line.h"
#include "analysis/source/readers.h"

namespace spvflow {
namespace {

constexpr std::string_view before_pass = "; IR before pass ";
constexpr std::string_view after_last_pass = "; IR after last pass";

// The whole line, unless the string or element that holds a module ends directly after its last instruction.
std::string_view before_closing_quote(std::string_view line) {
  constexpr std::string_view last = "OpFunctionEnd";
  const std::string_view code = without_indent(line);
  const bool closes = code.starts_with(last) && code.substr(last.size(), 1).find_first_of("\"'`<") == 0;
  return closes ? line.substr(0, line.size() - code.size() + last.size()) : line;
}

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
  bool past_settings = false;
  bool in_string = false;
  bool interrupted = false;                      // by other lines, since its last instruction
  std::set<std::string, std::less<>> functions;  // and the results of unreadable lines, which may be ones
  std::set<std::string, std::less<>> wanted_functions;
};

class LogReader {
 public:
  LogReader(std::string_view file, Endings endings) : source_(file), endings_(endings), markup_(markup_of(file)) {}

  void read(std::string_view raw) {
    const std::string_view code = before_closing_quote(raw);
    if (!module_ || !module_->in_string) source_.add_comment(host_comment_in(raw));
    read(LogLine(code, markup_));
    if (code.size() < raw.size()) finish_module();
  }

  Source finish() {
    finish_module();
    Source source = source_.finish();
    source.why_read_only = "a log is read-only";
    return source;
  }

 private:
  void read(LogLine line) {
    if (module_ && module_->in_string && continue_string(line)) return;
    if (names_a_pass(line.text())) return start_pass(line.text());
    const std::optional<size_t> own = module_ ? line.after_prefix(module_->prefix) : std::nullopt;
    std::optional<size_t> start = own && is_instruction_line(line.text().substr(*own)) ? own : line.find_instruction();
    if (!start && endings_ == Endings::Arbitrary) start = line.find_quoted_start();
    // A mistyped instruction is the module's own fault, and not a line from elsewhere.
    if (own && start != own && is_mistyped(line.text().substr(*own))) {
      module_->last = Op::Unrecognized;
      module_->functions.emplace(LoggedInstruction(line.text().substr(*own)).result);
      return append(line, *own);
    }
    if (start && take_instruction(line, *start, own.has_value())) return;
    if (trimmed(line.text()).ends_with("; SPIR-V")) finish_module();
    const std::string_view rest = own && module_ ? trimmed(line.text().substr(*own)) : "?";
    if (module_ && !rest.empty() && !rest.starts_with(';')) module_->interrupted = true;
    passed_over_.push_back(std::move(line));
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
    if (!module_ && op != Op::Capability && op != Op::Function) return false;
    // After its last function, a log may quote instructions in its messages.
    if (module_ && module_->last == Op::FunctionEnd && module_->interrupted && op != Op::Function) return false;
    // A change of prefix is allowed on adjacent lines (a title, or a log level). After other lines it marks a message.
    if (module_ && !has_own_prefix && module_->interrupted) return false;
    if (!module_) {
      module_.emplace().has_declarations = op == Op::Capability;
      module_->excerpt.origin.pass = std::exchange(place_in_passes_, "");
    }
    if (!has_own_prefix || module_->excerpt.text().empty() ||
        !trimmed(line.text().substr(0, start)).ends_with(module_->prefix))
      module_->prefix = trimmed(line.text().substr(0, start));
    take_comments_above();
    append(line, start);
    module_->last = op;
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
    for (const LogLine& line : std::span(first, passed_over_.end()))
      line.copy_from(*comment_in(line), module_->excerpt);
    passed_over_.clear();
  }

  void append(const LogLine& line, size_t start) {
    if (!module_->in_string) module_->last_start = module_->excerpt.text().size();
    line.copy_from(start, module_->excerpt);
    module_->in_string = leaves_string_open(line.text().substr(start), module_->in_string);
    module_->interrupted = false;
  }

  void finish_module() {
    if (!module_) return;
    Logged module = std::move(*std::exchange(module_, std::nullopt));
    const TextScan found = scan_text(module.excerpt.text());
    // A message may quote an instruction or two.
    if (module.has_declarations ? !found.has_memory_model : !found.has_blocks) return;
    const bool may_be_program = endings_ == Endings::Arbitrary;
    if (may_be_program && (!module.has_declarations || found.has_escapes || contains(module.prefix, "\""))) return;
    const bool stops_early = found.ends_in_function || module.in_string || module.last == Op::Unrecognized ||
                             !std::ranges::includes(module.functions, module.wanted_functions);
    Origin& origin = module.excerpt.origin;
    if (stops_early || may_be_program || !found.is_whole()) origin.fidelity = Fidelity::Partial;
    if (stops_early && module.has_declarations && !may_be_program) origin.missing_part = MissingPart::CutShort;
    // The cut may have gone through the last instruction.
    if (stops_early && module.last != Op::FunctionEnd) module.excerpt.truncate(module.last_start);
    source_.add(std::move(module.excerpt), found);
  }

  HostSource source_;
  Endings endings_;
  Markup markup_;
  std::optional<Logged> module_;
  std::vector<LogLine> passed_over_;  // since the last instruction
  std::string pass_;
  std::string place_in_passes_;
};

}  // namespace

bool names_a_pass(std::string_view line) { return contains(line, before_pass) || contains(line, after_last_pass); }

Source read_log(std::string_view file, Endings endings) {
  LogReader reader(file, endings);
  for (std::string_view rest = without_byte_order_mark(file); !rest.empty();) reader.read(take_line(rest));
  return reader.finish();
}

}  // namespace spvflow
