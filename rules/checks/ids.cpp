#include <algorithm>
#include <map>
#include <set>

#include "analysis/model/values.h"
#include "rules/checks/checks.h"
#include "rules/fixes/blocks.h"
#include "rules/fixes/edges.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::duplicate_id{"duplicate-id", Severity::Error, "An id that is defined twice.",
                              "Ids belong to the whole module, so two functions cannot share a name either.", R"(
%entry = OpLabel
  %sum = OpIAdd %int %n %one
  %sum = OpIAdd %int %n %n
         OpReturn)"};

const Rule rule::use_before_definition{
    "use-before-definition", Severity::Error, "An id that is used above its definition.",
    "Only labels, functions, the operands of a phi, names, decorations, entry points and forward pointers may be named early.",
    R"(
%entry = OpLabel
         OpStore %out %sum
  %sum = OpIAdd %int %n %one
         OpReturn)"};

const Rule rule::id_from_other_function{
    "id-from-other-function", Severity::Error, "A label, parameter or value used outside its function.",
    "A value passes between functions only as an argument, a result or through memory.", R"(
%helper = OpFunction %void None %fn
 %start = OpLabel
   %sum = OpIAdd %int %n %one
          OpReturn
          OpFunctionEnd
  %main = OpFunction %void None %fn
 %entry = OpLabel
          OpStore %out %sum
          OpReturn
          OpFunctionEnd)"};

const Rule rule::use_not_dominated{
    "use-not-dominated", Severity::Error, "A value that is used where its definition may not have run.",
    "Every path to a use must pass the definition. Where paths join, an OpPhi chooses a value for each.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge
 %then = OpLabel
  %sum = OpIAdd %int %n %one
         OpBranch %merge
%merge = OpLabel
         OpStore %out %sum
         OpReturn)"};

const Rule rule::foreign_id_in_dead_block{
    "foreign-id-in-dead-block", Severity::Warning, "Another function's value used in an unreachable block.",
    "The specification keeps a value to its function. spirv-val does not look in unreachable blocks, and drivers may.",
    R"(
%helper = OpFunction %void None %fn
 %start = OpLabel
   %sum = OpIAdd %int %n %one
          OpReturn
          OpFunctionEnd
  %main = OpFunction %void None %fn
 %entry = OpLabel
          OpReturn
  %dead = OpLabel
          OpStore %out %sum
          OpReturn
          OpFunctionEnd)"};

const Rule rule::image_crosses_blocks{
    "image-crosses-blocks", Severity::Hint, "An image or sampler loaded in one block and used in another.",
    "The specification wants it loaded in the block that consumes it. spirv-val lets this through and compilers emit it, "
    "but some drivers cannot carry such a value across a branch.",
    R"(
           OpCapability Shader
           OpMemoryModel Logical GLSL450
           OpEntryPoint GLCompute %main "main" %nearest
           OpExecutionMode %main LocalSize 1 1 1
   %void = OpTypeVoid
     %fn = OpTypeFunction %void
%sampler = OpTypeSampler
%uniform = OpTypePointer UniformConstant %sampler
%nearest = OpVariable %uniform UniformConstant
   %main = OpFunction %void None %fn
  %entry = OpLabel
 %loaded = OpLoad %sampler %nearest
           OpBranch %next
   %next = OpLabel
   %copy = OpCopyObject %sampler %loaded
           OpReturn
           OpFunctionEnd)"};

namespace {

class IdChecker {
 public:
  explicit IdChecker(Context& context) : context_(context), function_(context.function), flow_(context.mended_flow()) {}

  void run() {
    for (const Inst inst : context_.section.code) {
      if (inst.op() == Op::Label) {
        block_ = BlockId(block_.value + 1);
        executes_ = flow_.reachable(block_) && !function_.is_opaque();
      }
      if (inst.op() == Op::TypeForwardPointer) forward_pointers_.insert(inst.id(0));
      if (const Id result = inst.result(); result && context_.section.module.definition(result).contested)
        check_duplicate(inst);
      const auto operands = inst.operands();
      for (size_t i = 0; i < operands.size(); ++i) {
        if (!operands[i].is_use()) continue;
        const Id id(operands[i].value);
        if (fine_above_[id.value % fine_above_.size()] == id) continue;
        const Definition& definition = context_.definition(id);
        if (!is_plainly_fine(definition, inst)) {
          check_use({inst, static_cast<uint32_t>(i)}, definition);
        } else if (!definition.is_local()) {
          fine_above_[id.value % fine_above_.size()] = id;
        }
      }
      if (inst.is(trait::terminator)) executes_ = false;
    }
    for (const auto& [position, uses] : undominated_) report_undominated(uses);
    if (repeated_labels_.size() == 1) claim_undefined_label(repeated_labels_[0].first, repeated_labels_[0].second);
  }

 private:
  // Nearly every use is of a global declared above, or of a value from earlier in the same block.
  bool is_plainly_fine(const Definition& definition, Inst user) const {
    if (!definition || definition.op == Op::Function) return false;
    if (definition.op == Op::Label) return user.is(trait::control_flow) && &definition.section() == &context_.section;
    const bool at_hand =
        !definition.is_local() || (definition.block == block_ && &definition.section() == &context_.section);
    return at_hand && definition.inst().comes_before(user);
  }

  void check_duplicate(Inst inst) {
    const Id id = inst.result();
    if (context_.definition(id).inst() == inst || inst.damaged() || context_.definition(id).inst().damaged()) return;
    context_
        .report(rule::duplicate_id, inst.head_span(), "{} is already defined; give one of the two another id",
                context_.name(id))
        .note_definition(id, "first defined here");
    if (inst.op() == Op::Label) repeated_labels_.emplace_back(inst, context_.findings.size() - 1);
  }

  // A block was copied, and its label was to become the one that branches name and nothing defines.
  void claim_undefined_label(Inst label, size_t finding) {
    const auto lost = context_.claim_lost_label();
    if (!lost) return;
    context_.findings[finding]
        .note(lost->inst.operand_span(lost->operand), "no block has this label, so it may be the one that was meant")
        .fix([label, id = lost->id](Fixer& fixer) {
          offer_renamed_definition(fixer, label, id);
          offer_renamed_definition(fixer, fixer.module().definition(label.result()).inst(), id);
        });
  }

  void check_use(Use use, const Definition& definition) {
    const Inst inst = use.inst;
    const Id id = inst.id(use.operand);
    const bool as_label = is_label_operand(inst, use.operand);
    if (definition.op == Op::Function && !is_mere_mention(inst)) context_.functions_named.push_back(id);
    if (inst.damaged() || inst.op() == Op::RawWords || (inst.chunk().is_listing && !block_)) return;
    if (!definition) {
      context_.undefined.push_back({id, inst, use.operand, as_label});
      return;
    }
    if (definition.op <= Op::PlainText || (as_label && definition.op != Op::Label)) return;
    if (definition.contested && context_.section.module.definitions().all(id)[1].op != Op::RawWords) return;
    const bool in_phi = inst.op() == Op::Phi && use.operand > 0;
    const bool early = !definition.inst().comes_before(inst) && !in_phi && !may_come_early(use, definition);
    if (&definition.section() != &context_.section && definition.is_local() && block_) {
      report_foreign(use, definition, early);
    } else if (!in_phi && !check_dominance(use, definition) && early) {
      report_early(use, definition);
    }
  }

  static bool is_mere_mention(Inst inst) {
    if (inst.op() != Op::Decorate) return inst.is(trait::annotation);
    const auto& decorations = grammar::opcode(Op::Decorate).operands[1].kind().enumerants;
    const bool is_linkage = inst.number(1) == grammar::find(decorations, "LinkageAttributes")->number;
    return !is_linkage || inst.operand_span(inst.operands().size() - 1).text() == "Import";
  }

  bool may_come_early(Use use, const Definition& definition) const {
    const Inst inst = use.inst;
    if (inst.is(trait::refers_forward) || inst.raw() || forward_pointers_.contains(inst.id(use.operand))) return true;
    if (!inst.is(trait::extended))
      return definition.op == Op::Function || (definition.op == Op::Label && inst.is(trait::control_flow));
    // In the older debug sets, a function's last operands and a composite's members may come early.
    const ExtendedSet set = set_of(inst);
    const Entry* entry = set.debug_info && !set.non_semantic ? extended_entry(inst, set) : nullptr;
    return entry && use.operand >= 11 && (entry->name == "DebugFunction" || entry->name == "DebugTypeComposite");
  }

  // True if it reported.
  bool check_dominance(Use use, const Definition& definition) {
    if (!executes_ || !definition.block || definition.block == block_ || definition.op == Op::Label) return false;
    if (flow_.dominators().dominates(definition.block, block_)) {
      if (definition.op == Op::Load) check_image(use, definition);
      return false;
    }
    const Inst terminator = function_.block(definition.block).terminator;
    if (!terminator || definition.inst().comes_before(terminator))
      undominated_[definition.inst().span().begin + definition.chunk->offset_in_section].push_back(use);
    return true;
  }

  void check_image(Use use, const Definition& definition) {
    const Op type = context_.definition(definition.inst().type()).op;
    if (type != Op::TypeImage && type != Op::TypeSampler && type != Op::TypeSampledImage) return;
    const Id id = definition.inst().result();
    if (!context_.facts.shader || context_.facts.bindless_textures || use.inst.is(trait::extended) ||
        !reported_.insert(id).second)
      return;
    context_
        .report(
            rule::image_crosses_blocks, use.span(),
            "{} is loaded in {} and used in {}; the specification wants it loaded where it is used, though spirv-val lets this through",
            context_.name(id), context_.name(definition.block), context_.name(block_))
        .note_definition(id, "loaded here")
        .fix([id, use](Fixer& fixer) { offer_load_at_use(fixer, id, use); });
  }

  void report_foreign(Use use, const Definition& definition, bool early) {
    const Id id = use.inst.id(use.operand);
    if (!reported_.insert(id).second) return;
    const BlockId runs_in = use.inst.op() == Op::Phi ? function_.labelled(use.inst.id(use.operand + 1)) : block_;
    const bool tolerated = !early && definition.op != Op::Label && definition.op != Op::FunctionParameter &&
                           (!runs_in || !flow_.reachable(runs_in) || (use.inst.op() != Op::Phi && !executes_));
    if (tolerated) reported_.erase(id);
    if (function_.is_opaque() || (tolerated && !flow_.complete())) return;
    const std::string owner = context_.name(definition.section().function_id());
    Finding& finding =
        tolerated
            ? context_.report(
                  rule::foreign_id_in_dead_block, use.span(),
                  "{} belongs to function {}; the specification forbids using it here, though spirv-val lets it through in dead code",
                  context_.name(id), owner)
            : context_.report(rule::id_from_other_function, use.span(),
                              "{} belongs to function {} and cannot be used in {}", context_.name(id), owner,
                              function_.name());
    finding.note_definition(id, "defined here");
    if (is_label_operand(use.inst, use.operand)) finding.fix([use](Fixer& fixer) { offer_other_ids(fixer, {use}); });
  }

  void report_early(Use use, const Definition& definition) {
    const Id id = use.inst.id(use.operand);
    const bool own = &definition.section() == &context_.section;
    const bool other_block = own && block_ && definition.block != block_ && definition.op != Op::Label;
    // A block above its dominator has been reported for that, and one error serves all the early uses in a block.
    if (other_block && (flow_.reachable(block_) || !flow_.complete() || std::exchange(early_block_, block_) == block_))
      return;
    if (!reported_.insert(id).second) return;
    if (definition.inst() == use.inst) {
      context_.report(rule::use_before_definition, use.span(),
                      "{} is used in its own definition; only an OpPhi may do that", context_.name(id));
      return;
    }
    Finding& finding = context_.report(rule::use_before_definition, use.span(),
                                       "{} is used above its definition, which must come first", context_.name(id));
    finding.note_definition(id, "defined here");
    if (other_block) {
      finding.fix([block = block_](Fixer& fixer) { offer_move_below_definitions(fixer, block); });
    } else if (own && definition.op != Op::Label) {
      finding.fix([use, moved = definition.inst()](Fixer& fixer) {
        if (const Inst above = fixer.function().section().previous(use.inst))
          fixer.offer(fmt::format("Move {} above this use", fixer.function().name(moved.result())), Safety::Unsafe)
              .move_after(above, moved, moved);
      });
    }
  }

  void report_undominated(const std::vector<Use>& uses) {
    const Id id = uses[0].inst.id(uses[0].operand);
    const BlockId home = context_.definition(id).block;
    const BlockId block = function_.block_of(uses[0].inst);
    Finding& finding = context_.report(rule::use_not_dominated, uses[0].span(),
                                       "{} is defined in {}, which does not always run before {}", context_.name(id),
                                       context_.name(home), context_.name(block));
    finding.note_definition(id, "defined here");
    add_avoiding_path(context_, finding, block, home);
    for (const Use& use : std::span(uses).subspan(1)) finding.note(use.span(), "also used here");
    finding.fix([id, uses](Fixer& fixer) { offer_phi_at_join(fixer, id, uses); });
  }

  Context& context_;
  const Function& function_;
  const Flow& flow_;
  BlockId block_;
  BlockId early_block_;
  std::array<Id, 32> fine_above_;  // globals that are known to be defined above
  bool executes_ = false;
  std::set<Id> forward_pointers_;
  std::set<Id> reported_;
  std::vector<std::pair<Inst, size_t>> repeated_labels_;  // with the index of the finding
  std::map<uint32_t, std::vector<Use>> undominated_;      // by where the value is defined
};

}  // namespace

void add_avoiding_path(Context& context, Finding& finding, BlockId use, BlockId definition) {
  const Flow& flow = context.mended_flow();
  const std::vector<BlockId> path = flow.path_avoiding(use, definition, context.path_budget);
  if (path.empty()) return;
  finding.message += fmt::format(": the path {} avoids it", context.function.describe_path(path));
  if (path.size() > 1)
    finding.note(context.function.edge_span({path[0], path[1]}), "this branch goes round the definition");
  if (path.size() > 2)
    finding.note(context.function.edge_span({path[path.size() - 2], use}), "and this one arrives without it");
}

void check_ids(Context& context) { IdChecker(context).run(); }

}  // namespace spvflow
