#include "rules/engine/pass_dumps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/query/shader_lines.h"
#include "rules/engine/places.h"

namespace spvflow {
namespace {

// How an Origin names its pass.
constexpr std::string_view after_a_pass = "after pass ";
constexpr std::string_view before_the_passes = "before the first pass, ";

// Follows the findings of one dump from pass to pass.
class Sightings {
 public:
  explicit Sightings(const Document& document) : document_(document), lines_(document) {}

  // Takes the diagnostics of the next pass, and switches off those that an earlier one had.
  void drop_repeats(std::span<Diagnostic* const> diagnostics) {
    Pass now;
    std::vector<std::pair<Diagnostic*, Sighting>> reworded;
    for (Diagnostic* diagnostic : diagnostics) {
      const Sighting sighting = sighting_of(*diagnostic);
      now.shapes[sighting.shape]++;
      if (sighting.line) now.lines.insert(*sighting.line);
      if (++now.wordings[sighting.wording] <= wordings_[sighting.wording]) {
        diagnostic->severity = Severity::Off;
        --last_shapes_[sighting.shape];
      } else {
        reworded.emplace_back(diagnostic, sighting);
      }
    }
    // A pass may renumber the ids that a message names, or copy the code. So a finding is also an old one if one like
    // it has just gone, or if it is about the same line of the shader.
    for (const auto& [diagnostic, sighting] : reworded)
      if (last_shapes_[sighting.shape]-- > 0 || (sighting.line && shader_lines_.contains(*sighting.line)))
        diagnostic->severity = Severity::Off;
    for (const auto& [wording, count] : now.wordings) wordings_[wording] = std::max(wordings_[wording], count);
    shader_lines_.merge(now.lines);
    last_shapes_ = std::move(now.shapes);
  }

 private:
  using Wording = std::tuple<const Rule*, Severity, std::string_view>;
  using Shape = std::tuple<const Rule*, const DiagnosticCode*, Severity, Op>;
  using Line = std::tuple<Shape, std::string, uint32_t>;
  struct Sighting {
    Wording wording;
    Shape shape;
    std::optional<Line> line;
  };
  struct Pass {
    std::map<Wording, size_t> wordings;
    std::map<Shape, ptrdiff_t> shapes;
    std::set<Line> lines;
  };

  Sighting sighting_of(const Diagnostic& diagnostic) {
    const Inst inst = instruction_from(document_.text(), diagnostic.range.begin);
    Sighting sighting{{&diagnostic.rule(), diagnostic.severity, diagnostic.message()},
                      {&diagnostic.rule(), diagnostic.finding->code, diagnostic.severity, inst ? inst.op() : Op::Nop}};
    if (const std::optional<ShaderLine> line = lines_.at(diagnostic.range.begin); line && line->line > 0)
      sighting.line.emplace(sighting.shape, line->file, line->line);
    return sighting;
  }

  const Document& document_;
  ShaderLines lines_;
  std::map<Wording, size_t> wordings_;  // the most of each that one pass has had
  std::map<Shape, ptrdiff_t> last_shapes_;
  std::set<Line> shader_lines_;
};

}  // namespace

std::string PassRun::description() const {
  if (name.empty()) return "after the last pass";
  if (is_input) return fmt::format("{}{}", before_the_passes, name);
  return is_repeated ? fmt::format("after run {} of pass {}", run, name) : fmt::format("{}{}", after_a_pass, name);
}

PassRuns::PassRuns(const Document& document) : document_(document) {
  std::map<std::pair<size_t, std::string_view>, size_t> runs;  // by dump and name
  size_t dump = 0;
  size_t number = 0;
  for (const auto& module : document.modules()) {
    const std::string_view words = module->origin().pass;
    if (words.empty() || runs_.contains(&module->origin())) continue;
    PassRun& pass = runs_[&module->origin()];
    if (words.starts_with(after_a_pass)) {
      pass.name = words.substr(after_a_pass.size());
      pass.run = ++runs[{dump, pass.name}];
      pass.number = ++number;
    } else {
      pass.is_input = words.starts_with(before_the_passes);
      if (pass.is_input) pass.name = words.substr(before_the_passes.size());
      ++dump;
      number = 0;
    }
    pass.dump = dump;
  }
  for (auto& [origin, pass] : runs_) pass.is_repeated = runs[{pass.dump, pass.name}] > 1;
}

const PassRun* PassRuns::of(const Diagnostic& diagnostic) const {
  const auto found = empty() ? runs_.end() : runs_.find(&document_.module_of(diagnostic.section()).origin());
  return found == runs_.end() ? nullptr : &found->second;
}

void attribute_to_passes(const Document& document, std::vector<Diagnostic>& diagnostics, std::list<Finding>& storage) {
  if (diagnostics.empty()) return;
  const PassRuns passes(document);
  if (passes.empty()) return;

  // By dump, and by the number of passes that have run.
  std::map<size_t, std::map<size_t, std::vector<Diagnostic*>>> dumps;
  for (Diagnostic& diagnostic : diagnostics)
    if (const PassRun* pass = passes.of(diagnostic))
      dumps[pass->dump][pass->is_input ? 0 : pass->number].push_back(&diagnostic);
  for (const auto& [dump, steps] : dumps) {
    Sightings sightings(document);
    for (const auto& [step, own] : steps) {
      if (!steps.contains(step - 1)) sightings.drop_repeats({});
      sightings.drop_repeats(own);
    }
  }
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Off; });
  for (Diagnostic& diagnostic : diagnostics)
    if (const PassRun* pass = passes.of(diagnostic)) {
      Finding& reworded = storage.emplace_back(*diagnostic.finding);
      reworded.message += fmt::format(" (first seen {})", pass->description());
      diagnostic.finding = &reworded;
    }
}

}  // namespace spvflow
