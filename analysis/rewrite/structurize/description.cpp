#include "analysis/rewrite/structurize/description.h"

#include <fmt/format.h>

#include "analysis/base/spelling.h"
#include "analysis/flow/wording.h"
#include "analysis/model/summary.h"

namespace spvflow {
namespace {

// Whether the result depends on which invocations run it together.
bool is_convergent(Inst inst) {
  const std::string_view name = name_of(inst);
  return inst.is(trait::convergent) || name.starts_with("OpGroup") || name.starts_with("OpSubgroup") ||
         name.starts_with("OpControlBarrier");
}

bool leads_to_convergent(Inst inst, const std::set<Id>& convergent) {
  return inst.op() == Op::FunctionCall ? convergent.contains(Call{inst}.callee().id()) : is_convergent(inst);
}

// The most invasive technique that the draft uses.
std::string means_of(const Draft& draft, const Function& function) {
  if (draft.is_flattened) return "Run the blocks from one loop and switch";
  const Flow& flow = draft.original();
  std::pair<int, std::string> boldest{0, "Declare the structure of " + function.name()};
  const auto weigh = [&](int boldness, std::string words) {
    if (boldness > boldest.first) boldest = {boldness, std::move(words)};
  };
  for (const auto& [block, state] : draft.states()) {
    const std::string subject = function.name(state.subject);
    if (state.chooses_entry) {
      weigh(7, fmt::format("Give the cycle at {} one header", subject));
    } else if (!state.choices.empty() && state.purpose == Draft::Purpose::Break) {
      const auto ends_loop = [&](const Draft::Jump& jump) {
        const BlockId owner = draft.is_new(jump.target) ? BlockId() : flow.merge_owner(jump.target);
        return owner && owner != state.subject && flow.node(owner).is_loop_header();
      };
      const bool leaves_two = std::ranges::any_of(state.jumps, ends_loop);
      weigh(leaves_two ? 6 : 5,
            leaves_two ? "Leave both loops through a flag" : fmt::format("Leave loop {} through a flag", subject));
    } else if (!state.choices.empty()) {
      weigh(4, fmt::format("Leave the construct at {} through a flag", subject));
    } else if (state.tail && state.node.exit == Exit::Switch) {
      weigh(3, fmt::format("Put {} in a once-only switch to break out of", subject));
    } else if (state.purpose == Draft::Purpose::Continue) {
      weigh(2, fmt::format("Give loop {} one back edge", subject));
    } else if (state.purpose == Draft::Purpose::Body) {
      weigh(1, fmt::format("Split the header of loop {} from its branch", subject));
    }
  }
  return boldest.second;
}

}  // namespace

std::string describe_draft(const Draft& draft, const Function& function) {
  const size_t added = draft.size() - function.size();
  return fmt::format("{}: adds {}", means_of(draft, function), added == 0 ? "no block" : counted(added, "block"));
}

std::set<Id> convergent_functions(const Module& module, std::vector<const Section*> functions) {
  std::vector<Id> found;
  std::map<Id, std::vector<Id>> callers;
  std::set<const Section*> seen(functions.begin(), functions.end());
  while (!functions.empty()) {
    const Section& section = *functions.back();
    functions.pop_back();
    for (const Inst inst : section.code)
      if (inst.sound() && is_convergent(inst)) found.push_back(section.function_id());
    for (const Id callee : summarize(section, Model(module, section)).callees) {
      callers[callee].push_back(section.function_id());
      for (const Definition& definition : module.definitions().all(callee))
        if (definition.op == Op::Function && seen.insert(&definition.section()).second)
          functions.push_back(&definition.section());
    }
  }
  std::set<Id> all;
  for (size_t i = 0; i < found.size(); ++i)
    if (const Id callee = found[i]; all.insert(callee).second)
      found.insert(found.end(), callers[callee].begin(), callers[callee].end());
  return all;
}

BlockTable<Work> work_of_blocks(const Function& function, const std::set<Id>& convergent) {
  BlockTable<Work> work(function.size());
  for (const BlockId block : function.blocks()) {
    if (function.flow().targets(block).size() > 1) work[block] = Work::Plain;
    for (const Inst inst : function.block(block).after_label())
      if (inst.op() != Op::Phi && !inst.is(trait::line | trait::merge | trait::terminator))
        work[block] = std::max(work[block], leads_to_convergent(inst, convergent) ? Work::Convergent : Work::Plain);
  }
  return work;
}

std::vector<std::string> reconvergence_notes(const Draft& draft, const Function& function,
                                             const std::set<Id>& convergent) {
  std::optional<Flow> flow;
  std::set<ConstructId> seen;
  std::vector<std::string> notes;
  for (const BlockId block : function.blocks())
    for (const Inst inst : function.block(block).after_label()) {
      const bool is_call = inst.op() == Op::FunctionCall;
      if (!leads_to_convergent(inst, convergent)) continue;
      if (!flow) flow.emplace(draft.graph());
      // What a block computes comes before its own selection, but inside its own loop.
      ConstructId id = flow->node(block).is_loop_header() ? flow->innermost(block) : flow->around(block);
      for (; id && seen.insert(id).second; id = flow->construct(id).parent) {
        const Construct& construct = flow->construct(id);
        const BlockId subject = draft.states().at(construct.header).subject;
        const BlockId merge = flow->node(construct.header).merge;
        if (construct.first != construct.header || merge == function.flow().node(subject).merge) continue;
        notes.push_back(fmt::format(
            "the {} at {} holds {}, in {}, and {} was chosen as its merge block; check that invocations should reconverge there",
            name_of(construct.kind), function.name(subject),
            is_call ? "a call that leads to a barrier, derivative or group operation"
                    : fmt::format("an {}", name_of(inst)),
            function.name(block), draft.is_new(merge) ? "a new block" : function.name(merge)));
      }
      break;
    }
  return notes;
}

}  // namespace spvflow
