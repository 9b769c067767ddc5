#include "server/report/baseline.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/characters.h"
#include "analysis/query/shader_lines.h"
#include "analysis/source/lines.h"
#include "rules/engine/places.h"
#include "server/host/files.h"
#include "server/platform/paths.h"
#include "server/report/printable.h"

namespace spvflow {
namespace {

constexpr std::string_view baseline_title = "spvflow baseline ";
constexpr std::string_view baseline_version = "1";
// Stands for an empty field, since editors trim tabs from the end of a line.
constexpr std::string_view no_value = "-";

std::vector<std::string_view> fields_of(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1))
    fields.push_back(text.substr(0, end = text.find(separator)));
  return fields;
}

std::string as_field(std::string_view text) {
  constexpr size_t longest = 160;
  const std::string field = printable(text.substr(0, longest));
  return std::string(trimmed(field).empty() ? no_value : trimmed(field));
}

// On one line, with one blank between words, and without the numbers of ids. The opcode loses its `Op`, or
// `check --all` would find assembly in the baseline.
std::string shape_of_instruction(std::string_view text) {
  std::string shape;
  bool in_id = false;
  for (const char c : text) {
    in_id = c == '%' || (in_id && is_id_character(c));
    const bool is_masked = is_blank(c) || (in_id && c >= '0' && c <= '9');
    const char mask = is_blank(c) ? ' ' : '#';
    if (!is_masked || !shape.ends_with(mask)) shape += is_masked ? mask : c;
  }
  const size_t opcode = shape.starts_with("Op") ? 0 : shape.find(" Op");
  return opcode == std::string::npos ? shape : shape.erase(shape.find("Op", opcode), 2);
}

// An id with a number in it may be any other: compilers number names, and an assembler drops them.
bool may_be_same_instruction(std::string_view one, std::string_view other) {
  return std::ranges::equal(fields_of(one, ' '), fields_of(other, ' '), [](std::string_view a, std::string_view b) {
    const auto is_numbered = [](std::string_view id) { return id.find('#') != std::string_view::npos; };
    return a == b || (a.starts_with('%') && b.starts_with('%') && (is_numbered(a) || is_numbered(b)));
  });
}

class EntryMaker {
 public:
  explicit EntryMaker(const Document& document) : document_(document), lines_(document) {}

  Baseline::Entry entry_for(const Diagnostic& diagnostic) {
    const DiagnosticCode* code = diagnostic.finding->code;
    const Inst inst = instruction_from(document_.text(), diagnostic.range.begin);
    const ShaderLine source = lines_.at(diagnostic.range.begin).value_or(ShaderLine());
    return {code ? fmt::format("{}/{}", code->rule.name, code->name) : std::string(diagnostic.rule().name),
            as_field(function_name(diagnostic.section())),
            as_field(inst ? shape_of_instruction(Span(inst).text()) : ""), as_field(source.text.value_or(""))};
  }

 private:
  std::string function_name(const Section& section) {
    if (!section.function_id()) return "";
    const Module& module = document_.module_of(section);
    const auto [names, is_new] = names_.try_emplace(&module);
    if (is_new)
      for (const Inst inst : module.sections().front()->code) {
        if (inst.op() == Op::EntryPoint) names->second.try_emplace(inst.id(1), inst.string(2));
        if (inst.op() == Op::Name) names->second.try_emplace(inst.id(0), inst.string(1));
      }
    return names->second[section.function_id()];
  }

  const Document& document_;
  ShaderLines lines_;
  std::map<const Module*, std::map<Id, std::string>> names_;
};

}  // namespace

Baseline::Baseline(const std::filesystem::path& file) : file_(std::filesystem::absolute(file).lexically_normal()) {}

void Baseline::read() {
  size_t number = 0;
  try {
    const std::string text = read_file(file_);
    std::string_view rest = text;
    if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
    const std::string_view title = trimmed(take_line(rest));
    ++number;
    if (!title.starts_with(baseline_title))
      throw Failure(fmt::format("this is no baseline: those start with `{}{}`", baseline_title, baseline_version));
    if (title.substr(baseline_title.size()) != baseline_version)
      throw Failure(fmt::format("this spvflow reads only baselines of version {}", baseline_version));
    while (!rest.empty()) {
      ++number;
      const std::string_view line = trimmed(take_line(rest));
      if (line.empty()) continue;
      const std::vector<std::string_view> fields = fields_of(line, '\t');
      if (constexpr size_t field_count = 5; fields.size() != field_count)
        throw Failure(
            "a line of a baseline has a path, a rule, a function, an instruction and a source line, with "
            "tabs between them");
      entries_[std::string(fields[0])].push_back(
          {std::string(fields[1]), std::string(fields[2]), std::string(fields[3]), std::string(fields[4])});
    }
  } catch (const Failure& failure) {
    throw Failure(
        fmt::format("{}{}: {}", file_.string(), number > 0 ? fmt::format(":{}", number) : "", failure.what()));
  }
}

std::string Baseline::text() const {
  std::vector<std::string> lines;
  for (const auto& [path, entries] : entries_)
    for (const auto& [rule, function, instruction, source] : entries)
      lines.push_back(fmt::format("{}\t{}\t{}\t{}\t{}\n", path, rule, function, instruction, source));
  std::ranges::sort(lines);
  return fmt::format("{}{}\n{}", baseline_title, baseline_version, fmt::join(lines, ""));
}

std::string Baseline::name_of_file(const std::filesystem::path& checked) const {
  if (checked.empty()) return std::string(no_value);
  // There is no way from one drive to another.
  const std::filesystem::path way = checked.lexically_relative(file_.parent_path());
  return std::string(trimmed(printable(platform::with_slashes((way.empty() ? checked : way).string()))));
}

size_t Baseline::remove_known(const std::filesystem::path& checked, const Document& document,
                              std::vector<Diagnostic>& diagnostics) const {
  const auto recorded = diagnostics.empty() ? entries_.end() : entries_.find(name_of_file(checked));
  if (recorded == entries_.end()) return 0;
  std::map<Entry, size_t> unused;
  for (const Entry& entry : recorded->second) ++unused[entry];
  const auto use = [&](auto entry, Diagnostic& diagnostic) {
    diagnostic.severity = Severity::Off;
    if (--entry->second == 0) unused.erase(entry);
  };

  // Exact matches go first, so that of several findings that look alike the new one is left.
  EntryMaker maker(document);
  std::vector<std::pair<Entry, Diagnostic*>> changed;
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity < Severity::Warning) continue;
    Entry entry = maker.entry_for(diagnostic);
    if (const auto same = unused.find(entry); same != unused.end()) {
      use(same, diagnostic);
    } else {
      changed.emplace_back(std::move(entry), &diagnostic);
    }
  }
  for (const auto& [entry, diagnostic] : changed)
    for (auto old = unused.lower_bound({entry.rule, entry.function});
         old != unused.end() && old->first.rule == entry.rule && old->first.function == entry.function; ++old)
      if (may_be_same_instruction(old->first.instruction, entry.instruction)) {
        use(old, *diagnostic);
        break;
      }
  return std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Off; });
}

void Baseline::record(const std::filesystem::path& checked, std::vector<Entry> entries) {
  entries_[name_of_file(checked)] = std::move(entries);
}

void Baseline::forget_missing_files() {
  std::erase_if(entries_, [&](const auto& file) {
    std::error_code unknown;
    // Neither standard input nor a name with characters that could not be written is found again by its name.
    return file.first != no_value && file.first.find("\uFFFD") == std::string::npos &&
           !exists(file_.parent_path() / platform::path_named(file.first), unknown) && !unknown;
  });
}

std::vector<Baseline::Entry> Baseline::take_entries(const Document& document, std::vector<Diagnostic>& diagnostics) {
  EntryMaker maker(document);
  std::vector<Entry> entries;
  for (const Diagnostic& diagnostic : diagnostics)
    if (diagnostic.severity >= Severity::Warning) entries.push_back(maker.entry_for(diagnostic));
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.severity >= Severity::Warning; });
  return entries;
}

}  // namespace spvflow
