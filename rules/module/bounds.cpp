// Reports where the model of a module's declarations stopped at a bound on work.

#include "rules/core/left_unchecked.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

void report_unfinished_entry_points(const DeclarationsContext& context) {
  const std::vector<EntryPoint>& unfinished = context.declarations.unfinished;
  if (unfinished.empty()) return;
  context.report(rule::left_unchecked, unfinished.front().name(),
                 "{} not checked against all the variables that {}: the module has too many entry points that reach "
                 "too many functions and variables",
                 unfinished.size() == 1 ? "this entry point is"
                                        : fmt::format("this entry point and {} after it are", unfinished.size() - 1),
                 unfinished.size() == 1 ? "it uses" : "they use");
}

void report_deep_arrays(const DeclarationsContext& context) {
  for (const Inst inst : context.declarations.section.code.having(trait::type)) {
    if (context.model.type(inst.result()).info().dimensions == TypeTable::most_array_dimensions + 1)
      context.report(rule::left_unchecked, head_span(inst),
                     "{} has more than {} dimensions, so what holds it is not checked for the type, layout and "
                     "decorations of its elements",
                     context.model.name(inst.result()), TypeTable::most_array_dimensions);
  }
}

void check_bounds(const DeclarationsContext& context) {
  report_unfinished_entry_points(context);
  report_deep_arrays(context);
}

}  // namespace

extern const Topic bounds_topic{.rules = {&rule::left_unchecked}, .module = {check_bounds}};

}  // namespace spvflow
