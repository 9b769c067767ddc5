#include "rules/engine/verifier.h"

#include <algorithm>

#include "analysis/base/cancellation.h"
#include "rules/engine/slice.h"

namespace spvflow {
namespace {

FixVerifier::Mark mark_of(const Document& document, const Diagnostic& diagnostic) {
  const Finding& finding = *diagnostic.finding;
  return {.rule = finding.rule,
          .severity = finding.severity,
          .offset = document.in_file(diagnostic.range).begin,
          .message = finding.message,
          .section = &diagnostic.section(),
          .yields_to_structure = finding.cause(Cause::Kind::Structure) != nullptr,
          .needs_distinct_targets = finding.cause(Cause::Kind::EqualTargets) != nullptr,
          .is_undefined_id = finding.cause(Cause::Kind::UndefinedId) != nullptr};
}

bool may_silence(const Document& document, const Settings& settings) {
  const ChunkedText& text = document.text();
  for (size_t i = 0; i < text.count() && settings.honour_allow_comments; ++i)
    for (const uint32_t comment : text.chunk(i).comments)
      if (comment_at(text.chunk(i), comment).text().find("spvflow:") != std::string_view::npos) return true;
  return !settings.severities.empty() || !settings.vuid_severities.empty() || settings.least_shown > Severity::Warning;
}

Settings silencing_nothing(const Settings& settings) {
  Settings plain = settings;
  plain.severities.clear();
  plain.vuid_severities.clear();
  plain.least_shown = std::min(plain.least_shown, Severity::Warning);
  plain.honour_allow_comments = false;
  return plain;
}

// All places in one edit count as its start.
uint32_t settled(uint32_t offset, std::span<const Edit> edits) {
  const auto edit = std::ranges::partition_point(edits, [&](const Edit& some) { return some.range.end <= offset; });
  return edit == edits.end() ? offset : std::min(offset, edit->range.begin);
}

}  // namespace

struct FixVerifier::Nearby {
  Nearby(Slice part, const Settings& settings)
      : slice(std::move(part)), linter(slice.document(), silencing_nothing(settings)), verifier(linter) {}

  uint32_t in_file(const Document& whole, uint32_t offset) const {
    return whole.in_file({slice.in_whole(offset), slice.in_whole(offset) + 1}).begin;
  }

  Slice slice;
  Linter linter;
  FixVerifier verifier;
  std::vector<Mark> marks;  // of the focus, as places in the whole
};

FixVerifier::FixVerifier(Linter& linter, const Section* focus)
    : linter_(linter), document_(linter.document()), focus_(focus) {}

FixVerifier::~FixVerifier() = default;

// Null unless a slice shows all the findings of the focus.
FixVerifier::Nearby* FixVerifier::nearby() {
  if (nearby_ || !focus_) return nearby_.get();
  const Section* const focus = std::exchange(focus_, nullptr);
  std::optional<Slice> slice = Slice::of(document_, *focus);
  if (!slice) return nullptr;
  auto made = std::make_unique<Nearby>(std::move(*slice), linter_.settings());
  bytes_parsed_ += made->slice.document().text().size();
  for (Mark mark : made->verifier.all_marks()) {
    if (mark.section != &made->slice.function()) continue;
    mark.offset = made->in_file(document_, mark.offset);
    mark.section = focus;
    made->marks.push_back(std::move(mark));
  }
  for (const Diagnostic& diagnostic : linter_.diagnostics()) {
    if (&diagnostic.section() != focus ||
        (diagnostic.finding->severity < Severity::Error && !diagnostic.finding->offer_fixes))
      continue;
    const auto here =
        std::ranges::equal_range(made->marks, document_.in_file(diagnostic.range).begin, {}, &Mark::offset);
    if (std::ranges::count(here, &diagnostic.rule(), &Mark::rule) == 0) return nullptr;
  }
  focus_ = focus;
  nearby_ = std::move(made);
  return nearby_.get();
}

// None if only the whole document can tell.
std::optional<FixVerifier::Verdict> FixVerifier::attempt_nearby(std::span<const Edit> edits) {
  Nearby* const part = nearby();
  const std::optional<std::vector<Edit>> within = part ? part->slice.edits_within(edits) : std::nullopt;
  if (!within) return std::nullopt;
  const std::unique_ptr<Document> after = part->slice.document().after(*within);
  bytes_parsed_ += after->text().size();
  if (part->slice.is_felt_outside(*after, linter_.settings())) return std::nullopt;
  const Verdict own = part->verifier.compare_with(*after, *within);
  Verdict verdict;
  for (const auto& [offset, rule] : own.gone)
    if (&part->slice.document().section_at(offset) == &part->slice.function())
      verdict.gone.emplace_back(part->in_file(document_, offset), rule);
  const Section* const declarations = document_.module_of(*focus_).sections().front().get();
  for (const auto& [section, tally] : own.tallies)
    if (section == &part->slice.function()) {
      verdict.tallies[focus_] = tally;
    } else {
      verdict.tallies[declarations].new_errors += tally.new_errors;
    }
  return verdict;
}

// Their places are given in the file as it was before the edits.
std::vector<FixVerifier::Mark> FixVerifier::marks_in(const Document& after, std::span<const Edit> in_file) {
  bytes_parsed_ += after.text().size();
  Linter linter(after, silencing_nothing(linter_.settings()));
  std::vector<Mark> marks;
  size_t next_edit = 0;
  int64_t shift = 0;
  const auto end_in_new_text = [&](const Edit& edit) { return edit.range.begin + shift + std::ssize(edit.text); };
  for (const Diagnostic& diagnostic : linter.diagnostics()) {
    Mark& mark = marks.emplace_back(mark_of(after, diagnostic));
    for (; next_edit < in_file.size() && end_in_new_text(in_file[next_edit]) <= mark.offset; ++next_edit)
      shift = end_in_new_text(in_file[next_edit]) - in_file[next_edit].range.end;
    mark.offset = static_cast<uint32_t>(mark.offset - shift);
    if (next_edit < in_file.size()) mark.offset = std::min(mark.offset, in_file[next_edit].range.begin);
    mark.section = &document_.section_at(document_.from_file(mark.offset));
  }
  return marks;
}

const std::vector<FixVerifier::Mark>& FixVerifier::all_marks() {
  if (marks_) return *marks_;
  if (may_silence(document_, linter_.settings())) return marks_.emplace(marks_in(*document_.after({}), {}));
  marks_.emplace();
  for (const Diagnostic& diagnostic : linter_.diagnostics()) marks_->push_back(mark_of(document_, diagnostic));
  return *marks_;
}

const std::vector<FixVerifier::Mark>& FixVerifier::marks() { return nearby() ? nearby_->marks : all_marks(); }

bool FixVerifier::is_gone(const Diagnostic& diagnostic, const Verdict& verdict) const {
  using Gone = std::pair<uint32_t, const Rule*>;
  const auto here = std::ranges::equal_range(verdict.gone, document_.in_file(diagnostic.range).begin, {}, &Gone::first);
  return std::ranges::count(here, &diagnostic.rule(), &Gone::second) > 0;
}

// A finding is the same if its rule and its place are, or else, as when its line has moved, its rule and its words.
FixVerifier::Verdict FixVerifier::compare_with(const Document& edited, std::span<const Edit> in_file) {
  const std::vector<Mark>& before = all_marks();
  const std::vector<Mark> after = marks_in(edited, in_file);
  std::vector<bool> stays(before.size());
  std::vector<bool> is_old(after.size());
  const auto match_by = [&](auto key) {
    if (std::ranges::count(is_old, false) == 0) return;
    std::multimap<decltype(key(before[0])), size_t> unmatched;
    for (size_t i = 0; i < before.size(); ++i)
      if (!stays[i]) unmatched.emplace(key(before[i]), i);
    for (size_t i = 0; i < after.size(); ++i)
      if (const auto twin = is_old[i] ? unmatched.end() : unmatched.find(key(after[i])); twin != unmatched.end()) {
        is_old[i] = true;
        stays[unmatched.extract(twin).mapped()] = true;
      }
  };
  match_by([&](const Mark& mark) { return std::pair(mark.rule, settled(mark.offset, in_file)); });
  match_by([](const Mark& mark) { return std::pair(mark.rule, std::string_view(mark.message)); });

  Verdict verdict;
  for (size_t i = 0; i < before.size(); ++i)
    if (!stays[i]) verdict.gone.emplace_back(before[i].offset, before[i].rule);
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

std::optional<FixVerifier::Verdict> FixVerifier::attempt(const std::vector<Edit>& edits) {
  if (is_cancelled()) return std::nullopt;
  const std::optional<std::vector<Edit>> in_file = document_.file_edits(edits);
  if (!in_file || !fits_after(document_, *in_file)) return std::nullopt;
  if (std::optional<Verdict> verdict = attempt_nearby(edits)) return verdict;
  return compare_with(*document_.after(*in_file), *in_file);
}

bool fits_after(const Document& document, std::span<const Edit> in_file) {
  size_t size = document.file().size();
  for (const Edit& edit : in_file) size += edit.text.size() - (edit.range.end - edit.range.begin);
  return size <= max_document_size;
}

}  // namespace spvflow
