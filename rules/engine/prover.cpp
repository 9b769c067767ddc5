#include "rules/engine/prover.h"

#include <algorithm>

namespace spvflow {
namespace {

Prover::Mark mark_of(const Document& document, const Diagnostic& diagnostic) {
  const Finding& finding = *diagnostic.finding;
  return {finding.rule,
          finding.severity,
          document.in_file(diagnostic.range).begin,
          finding.message,
          &diagnostic.section(),
          finding.yields_to_structure,
          static_cast<bool>(finding.undefined)};
}

bool may_silence(const Document& document, const Settings& settings) {
  return !settings.severities.empty() || document.file().whole().find("spvflow:") != std::string::npos;
}

// All places in one edit count as its start.
uint32_t settled(uint32_t offset, std::span<const Edit> edits) {
  const auto edit = std::ranges::partition_point(edits, [&](const Edit& some) { return some.range.end <= offset; });
  return edit == edits.end() ? offset : std::min(offset, edit->range.begin);
}

}  // namespace

// Their places are given in the file as it was before the edits.
std::vector<Prover::Mark> Prover::marks_after(std::span<const Edit> in_file) const {
  Settings settings = linter_.settings();
  settings.severities.clear();
  settings.honour_allow_comments = false;
  const std::unique_ptr<Document> after = document_.after(in_file);
  Linter linter(*after, std::move(settings));
  std::vector<Mark> marks;
  size_t next_edit = 0;
  int64_t shift = 0;
  const auto end_in_new_text = [&](const Edit& edit) { return edit.range.begin + shift + std::ssize(edit.text); };
  for (const Diagnostic& diagnostic : linter.diagnostics()) {
    Mark& mark = marks.emplace_back(mark_of(*after, diagnostic));
    for (; next_edit < in_file.size() && end_in_new_text(in_file[next_edit]) <= mark.offset; ++next_edit)
      shift = end_in_new_text(in_file[next_edit]) - in_file[next_edit].range.end;
    mark.offset = static_cast<uint32_t>(mark.offset - shift);
    if (next_edit < in_file.size()) mark.offset = std::min(mark.offset, in_file[next_edit].range.begin);
    mark.section = &document_.section_at(document_.from_file(mark.offset));
  }
  return marks;
}

const std::vector<Prover::Mark>& Prover::marks() {
  if (marks_) return *marks_;
  if (may_silence(document_, linter_.settings())) return marks_.emplace(marks_after({}));
  marks_.emplace();
  for (const Diagnostic& diagnostic : linter_.diagnostics()) marks_->push_back(mark_of(document_, diagnostic));
  return *marks_;
}

bool Prover::is_gone(const Diagnostic& diagnostic, const Verdict& verdict) {
  const auto here = std::ranges::equal_range(marks(), document_.in_file(diagnostic.range).begin, {}, &Mark::offset);
  return std::ranges::any_of(here, [&](const Mark& mark) {
    return mark.rule == &diagnostic.rule() && !verdict.stays[static_cast<size_t>(&mark - marks().data())];
  });
}

// A finding is the same if its rule and its place are, or else, as when its line has moved, its rule and its words.
std::optional<Prover::Verdict> Prover::attempt(std::vector<Edit> edits) {
  const std::optional<std::vector<Edit>> in_file = document_.file_edits(std::move(edits));
  if (!in_file) return std::nullopt;
  size_t size = document_.file().size();
  for (const Edit& edit : *in_file) size += edit.text.size() - (edit.range.end - edit.range.begin);
  if (size > max_document_size) return std::nullopt;

  const std::vector<Mark>& before = marks();
  const std::vector<Mark> after = marks_after(*in_file);
  Verdict verdict{std::vector<bool>(before.size()), {}};
  std::vector<bool> is_old(after.size());
  const auto match_by = [&](auto key) {
    std::multimap<decltype(key(before[0])), size_t> unmatched;
    for (size_t i = 0; i < before.size(); ++i)
      if (!verdict.stays[i]) unmatched.emplace(key(before[i]), i);
    for (size_t i = 0; i < after.size(); ++i)
      if (const auto twin = is_old[i] ? unmatched.end() : unmatched.find(key(after[i])); twin != unmatched.end()) {
        is_old[i] = true;
        verdict.stays[unmatched.extract(twin).mapped()] = true;
      }
  };
  match_by([&](const Mark& mark) { return std::pair(mark.rule, settled(mark.offset, *in_file)); });
  match_by([](const Mark& mark) { return std::pair(mark.rule, std::string_view(mark.message)); });

  for (size_t i = 0; i < after.size(); ++i) {
    Tally& tally = verdict.tallies[after[i].section];
    tally.warnings += after[i].severity == Severity::Warning ? 1 : 0;
    if (after[i].severity != Severity::Error) continue;
    ++tally.errors;
    tally.new_errors += is_old[i] ? 0 : 1;
    tally.structural_errors += after[i].yields_to_structure ? 1 : 0;
  }
  return verdict;
}

}  // namespace spvflow
