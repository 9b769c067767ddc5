#include <map>

#include <bit>
#include "analysis/base/enum_set.h"

#include "analysis/base/small_vector.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule duplicate_type{
    "duplicate-type", Severity::Error, "A type that is declared twice.",
    "Only structs, arrays and pointers may be repeated, since only they can differ in their decorations.", R"(
%index = OpTypeInt 32 1
  %two = OpConstant %index 2
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpStore %out %two
         OpReturn
         OpFunctionEnd)"};

const DiagnosticCode type_repeated{duplicate_type, "repeated"};
const DiagnosticCode forward_pointer_repeated{duplicate_type, "forward-pointer"};

bool must_be_unique(Op op) {
  return !is_one_of(op, Op::TypeArray, Op::TypeRuntimeArray, Op::TypeNodePayloadArrayAMDX, Op::TypeStruct,
                    Op::TypePointer, Op::TypeUntypedPointerKHR, Op::TypeOpaque);
}

void offer_merged_type(Fixer& fixer, Inst repeat, Id original) {
  const std::string name = fixer.function().name(original);
  // A decoration of the repeat would come to hold for all uses of the original.
  const bool is_decorated = std::ranges::any_of(fixer.uses(repeat.result()), [](Operand use) {
    return use.inst.is(trait::annotation) && use.inst.op() != Op::Name;
  });
  Patch& patch = fixer.offer(fmt::format("Use {} in place of {}", name, fixer.function().name(repeat.result())),
                             is_decorated ? Safety::Unsafe : Safety::Safe, Verification::None);
  patch.remove(repeat);
  for (const Operand use : fixer.uses(repeat.result())) {
    if (use.inst.op() == Op::Name) {
      patch.remove(use.inst);
    } else {
      patch.replace(use, name);
    }
  }
}

// By their hashes.
bool all_plainly_differ(InstRange declarations) {
  SmallVector<uint32_t, 32> hashes;
  for (const Inst inst : declarations.having(trait::type)) {
    if (!must_be_unique(inst.op())) continue;
    const std::span<const uint32_t> words = inst.words();
    auto hash = static_cast<uint32_t>(inst.op());
    for (size_t i = inst.result() ? 2 : 1; i < words.size(); ++i) hash = (std::rotl(hash, 5) ^ words[i]) * 0x9E3779B9U;
    hashes.push_back(hash);
  }
  std::ranges::sort(hashes);
  return std::ranges::adjacent_find(hashes) == hashes.end();
}

void check_duplicate_types(const Context& context) {
  if (!context.section.place.is_first || context.facts.fidelity != Fidelity::Exact ||
      context.facts.extends(Extension::SPV_VALIDATOR_ignore_type_decl_unique))
    return;
  if (all_plainly_differ(context.section.code)) return;
  std::map<std::pair<Op, std::vector<uint32_t>>, Id> declared;
  std::map<Id, Finding*> repeats;  // and the types made from them, which differ from their like for no other reason
  std::set<Id> declared_ahead;
  for (const Inst inst : context.section.code) {
    if (const Operand pointer = ForwardPointer{inst}.pointer();
        inst.op() == Op::TypeForwardPointer && inst.sound() && !declared_ahead.insert(pointer.id()).second)
      context.report(forward_pointer_repeated, pointer, "{} is already declared ahead", text_of(pointer))
          .fix(removing_repeat(inst));
    if (!inst.is(trait::type) || !must_be_unique(inst.op()) || !context.model.type(inst.result())) continue;
    std::vector<uint32_t> words(inst.words().begin() + 2, inst.words().end());
    for (const Id id : inst.used_ids())
      if (const auto part = repeats.find(id);
          part != repeats.end() && repeats.emplace(inst.result(), part->second).second)
        part->second->poisons(inst.result());
    const auto [first, is_new] = declared.try_emplace({inst.op(), std::move(words)}, inst.result());
    if (is_new) continue;
    Finding& finding =
        context
            .report(type_repeated, head_span(inst), "{} declares the same type as {}", context.name(inst.result()),
                    context.name(first->second))
            .note_definition(first->second, "first declared here")
            .fix([inst, original = first->second](Fixer& fixer) { offer_merged_type(fixer, inst, original); });
    finding.poisons(inst.result());
    repeats[inst.result()] = &finding;
  }
}

}  // namespace

extern const Topic duplicate_types_topic{.rules = {&duplicate_type}, .section = {{check_duplicate_types}}};

}  // namespace spvflow
