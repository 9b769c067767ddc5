#include <set>

#include "analysis/base/spelling.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/module/decoration_moves.h"

namespace spvflow {
namespace {

const Rule bad_decoration{
    "bad-decoration", Severity::Error, "A decoration on the wrong kind of id, given twice, or at odds with another.",
    "Each decoration is for certain targets. A function without a body is imported, and says so with LinkageAttributes.",
    R"(
       OpCapability Shader
       OpCapability Linkage
       OpMemoryModel Logical GLSL450
       OpDecorate %int Block
%int = OpTypeInt 32 1)"};

using Deco = spv::Decoration;

// What the target has to be; empty if it is, or if anything will do.
std::string_view wanted_target(Deco kind, Defined target) {
  const Op op = target.op();
  // An extension's instruction may take decorations that no other does.
  if (op == Op::DecorationGroup || target.is(trait::vendor_tagged)) return "";
  switch (kind) {
    case Deco::Block:
    case Deco::BufferBlock:
    case Deco::GLSLShared:
    case Deco::GLSLPacked:
    case Deco::CPacked: return op == Op::TypeStruct ? "" : "a struct type";
    case Deco::ArrayStride:
      return op == Op::TypeArray || op == Op::TypeRuntimeArray || op == Op::TypePointer ? ""
                                                                                        : "an array or pointer type";
    case Deco::SpecId:
      return op == Op::SpecConstant || op == Op::SpecConstantTrue || op == Op::SpecConstantFalse
                 ? ""
                 : "a scalar specialization constant";
    case Deco::Location:
    case Deco::Binding:
    case Deco::DescriptorSet:
    case Deco::InputAttachmentIndex: return op == Op::Variable ? "" : "a variable";
    case Deco::Flat:
    case Deco::NoPerspective:
    case Deco::Centroid:
    case Deco::Sample:
    case Deco::Patch:
    case Deco::Component:
    case Deco::Restrict:
    case Deco::Aliased: return op == Op::Variable || op == Op::FunctionParameter ? "" : "a variable or a parameter";
    case Deco::BuiltIn: return op == Op::Variable || target.is(trait::constant) ? "" : "a variable or a constant";
    case Deco::RowMajor:
    case Deco::ColMajor:
    case Deco::MatrixStride: return "a member of a struct";
    case Deco::RelaxedPrecision: return target.is(trait::type) && op != Op::TypeStruct ? "a value" : "";
    default: return "";
  }
}

// Decorations of which a target has only one share a number.
std::optional<Deco> exclusive_group(Deco kind) {
  switch (kind) {
    case Deco::ColMajor: return Deco::RowMajor;
    case Deco::BufferBlock: return Deco::Block;
    case Deco::Aliased: return Deco::Restrict;
    case Deco::FuncParamAttr: return std::nullopt;
    // An extension may let its own be repeated.
    default: return kind <= Deco::MaxByteOffset ? std::optional(kind) : std::nullopt;
  }
}

void check_member_index(const Context& context, Operand target, Operand index) {
  const Defined definition = context.model.definition(target.id());
  if (!definition.sound() || context.facts.has_long_composites) return;
  if (definition.op() != Op::TypeStruct) {
    context
        .report(bad_decoration, target, "{} is for a struct type, but {} is an {}", name_of(target.inst),
                context.name(target.id()), name_of(definition))
        .note_definition(target.id(), "defined here");
  } else if (const size_t count = context.model.type(target.id()).member_count(); index.number() >= count) {
    Finding& finding = context.report(bad_decoration, index, "{} has {}, so there is no member {}",
                                      context.name(target.id()), counted(count, "member"), text_of(index));
    finding.note_definition(target.id(), "declared here");
    finding.once_for({Cause::Kind::Member, target.id(), index.number().value_or(0)});
    if (const Decorate decorate{target.inst}; target.inst.op() == Op::MemberDecorate)
      finding.fix([decorate](Fixer& fixer) { offer_other_member(fixer, decorate, {}); })
          .blames(Cause(decorate.kind().value_or(Deco::Max)));
  }
}

class DecorationCheck {
 public:
  explicit DecorationCheck(const Context& context) : context_(context) {}

  void check(Decorate decorate) {
    const auto kind = static_cast<Deco>(decorate.decoration().number().value_or(0));
    const Id target = decorate.target().id();
    const Defined definition = context_.model.definition(target);
    if (!definition.sound()) return;
    const Operand word = decorate.decoration();
    if (const std::string_view wanted = decorate.is_for_member() ? "" : wanted_target(kind, definition);
        !wanted.empty()) {
      context_
          .report(bad_decoration, word, "{} is for {}, but {} is an {}", text_of(word), wanted, context_.name(target),
                  name_of(definition))
          .note_definition(target, "defined here")
          .fix([decorate](Fixer& fixer) { offer_other_target(fixer, decorate, Safety::Unsafe); })
          .blames(Cause(kind));
    } else if ((kind == Deco::Coherent || kind == Deco::Volatile) && context_.facts.vulkan_memory_model &&
               definition.op() != Op::DecorationGroup) {
      context_.report(bad_decoration, word, "the Vulkan memory model has no {} decoration; each access says so instead",
                      text_of(word));
    } else if (const std::optional<Deco> group = exclusive_group(kind);
               group && context_.model.decorations(target).size() > 1) {
      if (const auto [first, is_new] = given_.try_emplace({target, decorate.member(), *group}, decorate); !is_new)
        report_repeat(decorate, first->second, kind);
    }
  }

 private:
  void report_repeat(Decorate again, Decorate first, Deco kind) {
    const bool is_same_kind = names(first.decoration(), kind);
    Finding& finding = context_.report(bad_decoration, again.decoration(), "{}{} is already decorated with {}",
                                       again.member() ? fmt::format("member {} of ", *again.member()) : "",
                                       context_.name(again.target().id()), text_of(first.decoration()));
    finding.note(first.inst, "first decorated here");
    if (!is_same_kind) return;
    if (have_same_operands(again.inst, first.inst)) {
      finding.fix(removing_repeat(again.inst));
      return;
    }
    finding.blames(Cause(kind));
    finding.fix([again, first](Fixer& fixer) {
      if (again.is_for_member()) return offer_other_member(fixer, again, first);
      // Either of the two may be the stray one, and the host relies on the number.
      offer_other_target(fixer, again, Safety::ChangesBehaviour);
      offer_other_target(fixer, first, Safety::ChangesBehaviour);
    });
  }

  const Context& context_;
  std::map<std::tuple<Id, std::optional<uint32_t>, Deco>, Decorate> given_;
};

void check_function_linkage(const Context& context) {
  const Inst header = context.function.declaration();
  if (!context.function.is_readable() || context.function.size() > 0 || !context.facts.is_whole() || !header.sound())
    return;
  for (const Inst inst : context.section.code)
    if (inst != header && inst.op() != Op::FunctionParameter && inst.op() != Op::FunctionEnd) return;
  if (context.section.chunks.back()->closes_function() && context.model.decorations(header.result()).empty())
    context.report(bad_decoration, head_span(header), "{} has no body, so it needs LinkageAttributes that import it",
                   context.function.name());
}

// A struct's members are all built-ins, or none is.
void check_built_in_members(const Context& context, Inst inst) {
  const Type type = context.model.type(inst.result());
  std::set<uint32_t> built_ins;
  for (const Decoration& decoration : context.model.decorations(inst.result()))
    if (decoration.kind == Deco::BuiltIn && decoration.member) built_ins.insert(*decoration.member);
  if (!type || built_ins.empty() || !context.facts.is_whole()) return;
  for (uint32_t member = 0; member < type.member_count(); ++member)
    if (!built_ins.contains(member) && *built_ins.rbegin() < type.member_count()) {
      context.report(bad_decoration, head_span(inst), "member {} of {} is a built-in, so member {} must be one too",
                     *built_ins.begin(), context.name(type.id()), member);
      return;
    }
}

void check_decorations(const Context& context) {
  if (context.section.is_function()) return check_function_linkage(context);
  if (!context.section.place.is_first || context.facts.fidelity != Fidelity::Exact) return;
  DecorationCheck check(context);
  // What could not be read may be a decoration.
  const bool has_faults = context.section.has_faults();
  for (const Inst inst : context.section.code) {
    if (inst.op() == Op::TypeStruct && !has_faults) check_built_in_members(context, inst);
    if (!inst.is(trait::annotation) || inst.op() == Op::Name || !inst.sound()) continue;
    if (inst.op() == Op::MemberName || inst.op() == Op::MemberDecorate)
      check_member_index(context, Annotation{inst}.target(), Annotation{inst}.member());
    if (inst.op() == Op::Decorate || inst.op() == Op::MemberDecorate) check.check({inst});
    if (inst.op() != Op::GroupDecorate && inst.op() != Op::GroupMemberDecorate) continue;
    const Operand group = GroupDecorate{inst}.group();
    if (const Defined definition = context.model.definition(group.id());
        definition.sound() && definition.op() != Op::DecorationGroup)
      context.report(bad_decoration, group, "{} is no OpDecorationGroup", text_of(group))
          .note_definition(group.id(), "defined here");
  }
}

}  // namespace

extern const Topic decorations_topic{.rules = {&bad_decoration}, .section = {{check_decorations}}};

}  // namespace spvflow
