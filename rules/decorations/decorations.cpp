#include <map>
#include <set>

#include "analysis/base/spelling.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/decorations/moves.h"
#include "rules/decorations/targets.h"

namespace spvflow {

const Rule rule::bad_decoration{
    "bad-decoration", Severity::Error, "A decoration on the wrong kind of id, given twice, or at odds with another.",
    "Each decoration is for certain targets. A function without a body is imported, and says so with LinkageAttributes.",
    R"(
       OpCapability Shader
       OpCapability Linkage
       OpMemoryModel Logical GLSL450
       OpDecorate %int Block
%int = OpTypeInt 32 1)"};

namespace {

const DiagnosticCode wrong_decoration_target{rule::bad_decoration, "wrong-target"};
const DiagnosticCode decoration_not_for_member{rule::bad_decoration, "not-for-member"};
const DiagnosticCode member_of_non_struct{rule::bad_decoration, "not-a-struct"};
const DiagnosticCode decorated_member_missing{rule::bad_decoration, "no-such-member"};
const DiagnosticCode decoration_repeated{rule::bad_decoration, "repeated"};
const DiagnosticCode decoration_in_memory_model{rule::bad_decoration, "vulkan-memory-model"};
const DiagnosticCode decoration_opcode_wrong{rule::bad_decoration, "wrong-opcode"};
const DiagnosticCode decoration_argument_late{rule::bad_decoration, "argument-after-target"};
const DiagnosticCode uniform_scope_invalid{rule::bad_decoration, "bad-scope"};
const DiagnosticCode byte_count_not_integer{rule::bad_decoration, "bad-byte-count"};
const DiagnosticCode stride_of_blocks{rule::bad_decoration, "stride-of-blocks"};
const DiagnosticCode built_in_members_mixed{rule::bad_decoration, "some-members-built-in"};
const DiagnosticCode not_a_decoration_group{rule::bad_decoration, "not-a-group"};
const DiagnosticCode group_is_target{rule::bad_decoration, "group-as-target"};
const DiagnosticCode group_target_repeated{rule::bad_decoration, "target-repeated"};
const DiagnosticCode uniform_scope_in_vulkan{rule::bad_decoration, "vulkan-scope", "VUID-StandaloneSpirv-None-04636"};

using Deco = spv::Decoration;

// Decorations of which a target has only one share a number.
std::optional<Deco> exclusive_group(Deco kind) {
  switch (kind) {
    case Deco::ColMajor: return Deco::RowMajor;
    case Deco::BufferBlock: return Deco::Block;
    case Deco::Aliased: return Deco::Restrict;
    // Each of these says something else with other operands.
    case Deco::FuncParamAttr:
    case Deco::UserSemantic: return std::nullopt;
    default: return kind;
  }
}

void check_member_index(const Context& context, Operand target, Operand index) {
  const Defined definition = context.model.definition(target.id());
  if (!definition.sound() || context.facts.has_long_composites) return;
  if (definition.op() != Op::TypeStruct) {
    context
        .report(member_of_non_struct, target, "{} is for a struct type, but {} is an {}", name_of(target.inst),
                context.name(target.id()), name_of(definition))
        .note_definition(target.id(), "defined here");
  } else if (const size_t count = context.model.type(target.id()).member_count(); index.number() >= count) {
    Finding& finding = context.report(decorated_member_missing, index, "{} has {}, so there is no member {}",
                                      context.name(target.id()), counted(count, "member"), text_of(index));
    finding.note_definition(target.id(), "declared here");
    finding.once_for({Cause::Kind::Member, target.id(), index.number().value_or(0)});
    if (const Decorate decorate{target.inst}; target.inst.op() == Op::MemberDecorate)
      finding.fix([decorate](Fixer& fixer) { offer_other_member(fixer, decorate, {}); })
          .blames(Cause(decorate.kind().value_or(Deco::Max)));
  }
}

// "an OpTypeInt", or "a variable in Private that holds %float (32-bit float)".
std::string decorated_in_words(const Model& model, Id id) {
  const Defined definition = model.definition(id);
  const Type type = model.type(definition.type_id());
  if (definition.op() == Op::Variable && type.op() == Op::TypePointer)
    return fmt::format("a variable in {} that holds {}", type.storage_class_name(),
                       type_in_words(model, type.inner_id()));
  if (type && (definition.op() == Op::FunctionParameter || type.is_void()))
    return fmt::format("an {} of type {}", name_of(definition), type_in_words(model, type.id()));
  return fmt::format("an {}", name_of(definition));
}

void check_uniform_scope(const Context& context, Operand scope) {
  const Type type = context.model.type_of(scope.id());
  const std::optional<uint64_t> value = context.model.constant(scope.id()).bits();
  if (!context.model.definition(scope.id()).sound()) return;
  if (!type.is_integer() || type.info().width != 32 || value > static_cast<uint64_t>(spv::Scope::ShaderCallKHR)) {
    context
        .report(uniform_scope_invalid, scope, "UniformId needs a 32-bit integer that names a scope, and {} is none",
                context.name(scope.id()))
        .note_definition(scope.id(), "defined here");
  } else if (!value && context.facts.shader && !context.facts.declares(spv::Capability::CooperativeMatrixNV)) {
    context
        .report(uniform_scope_invalid, scope, "in a shader the scope of UniformId is an OpConstant, and {} is none",
                context.name(scope.id()))
        .note_definition(scope.id(), "defined here");
  } else if (value && context.target.is_vulkan() &&
             !is_one_of(static_cast<spv::Scope>(*value), spv::Scope::Workgroup, spv::Scope::Subgroup)) {
    context
        .report(uniform_scope_in_vulkan, scope,
                "in Vulkan the scope of UniformId is Workgroup (2) or Subgroup (3), but {} is {}",
                context.name(scope.id()), *value)
        .note_definition(scope.id(), "defined here");
  }
}

// Of ArrayStrideIdEXT or OffsetIdEXT.
void check_byte_count(const Context& context, Decorate decorate) {
  const Operand bytes = decorate.argument(0);
  if (const Type type = context.model.type_of(bytes.id());
      context.model.definition(bytes.id()).sound() && (!type.is_integer() || type.info().width != 32))
    context
        .report(byte_count_not_integer, bytes, "{} needs a 32-bit integer, and {} is none",
                text_of(decorate.decoration()), context.name(bytes.id()))
        .note_definition(bytes.id(), "defined here");
}

void check_member_offset_id(const Context& context, Decorate decorate) {
  if (const Type structure = context.model.type(decorate.target().id());
      structure && !structure.holds(holding::opaque)) {
    context
        .report(wrong_decoration_target, decorate.decoration(),
                "OffsetIdEXT is for a struct that holds descriptors, but {} holds none", context.name(structure.id()))
        .note_definition(structure.id(), "declared here")
        .once_for({Cause::Kind::Decorations, structure.id()});
  } else {
    check_byte_count(context, decorate);
  }
}

// An array of blocks is an array of descriptors, which lie in no buffer.
void check_array_of_blocks(const Context& context, Decorate stride) {
  const Type array = context.model.type(stride.target().id());
  const Id element = array.is_array() && array.holds(holding::block) ? array.inner_id() : Id();
  if (context.model.has_decoration(element, Deco::Block) || context.model.has_decoration(element, Deco::BufferBlock))
    context
        .report(stride_of_blocks, stride.decoration(), "{} is an array of the block {}, so it has no stride",
                context.name(array.id()), context.name(element))
        .note_definition(array.id(), "declared here")
        .fix(removing(stride));
}

void check_id_arguments(const Context& context, Decorate decorate) {
  const Id target = decorate.target().id();
  const Defined decorated = context.model.definition(target);
  if (decorated.op() == Op::DecorationGroup) {
    context.report(group_is_target, decorate.target(),
                   "OpDecorateId cannot decorate the group {}; give the decoration to each of its targets",
                   context.name(target));
    return;
  }
  for (const Operand argument : operands_from(decorate.inst, decorate.argument(0).position)) {
    const Defined definition = context.model.definition(argument.id());
    if (!definition.sound() || (decorated.inst() ? definition.comes_before(decorated.inst()) : argument.id() != target))
      continue;
    context
        .report(decoration_argument_late, argument, "{} must be defined above {}, which it decorates",
                context.name(argument.id()), context.name(target))
        .note_definition(argument.id(), "defined here");
    return;
  }
  if (decorate.kind() == Deco::ArrayStrideIdEXT) check_byte_count(context, decorate);
  if (decorate.kind() == Deco::UniformId) check_uniform_scope(context, decorate.argument(0));
}

// False if it reports.
bool check_decoration_opcode(const Context& context, Decorate decorate, Deco kind) {
  const Inst inst = decorate.inst;
  Op meant = decoration_takes_ids(kind) ? Op::DecorateId : Op::Decorate;
  if (decorate.is_for_member()) meant = kind == Deco::OffsetIdEXT ? Op::MemberDecorateIdEXT : Op::MemberDecorate;
  const bool takes_id = is_one_of(meant, Op::DecorateId, Op::MemberDecorateIdEXT);
  // spirv-val takes OffsetIdEXT from either instruction.
  if (inst.op() == meant || (takes_id && inst.op() == Op::MemberDecorate)) return true;
  std::string_view operands = takes_id ? "an id" : "no id";
  if (decorate.lacks_its_string()) operands = "no string";
  Finding& finding = context
                         .report(decoration_opcode_wrong, opcode_span(inst), "{} takes {}, so it is given with {}",
                                 text_of(decorate.decoration()), operands, name_of(meant))
                         .fix([inst, name = std::string(name_of(meant))](Fixer& fixer) {
                           fixer.offer("Write " + name, Safety::Safe).replace(opcode_span(inst), name);
                         });
  if (decorate.lacks_its_string()) finding.tolerate();
  return false;
}

// Those of one group are neighbours in the order of the table.
bool has_repeats(std::span<const Decoration> all) {
  const auto repeats = [](const Decoration& one, const Decoration& next) {
    return one.target == next.target && one.member == next.member && exclusive_group(one.kind) &&
           exclusive_group(one.kind) == exclusive_group(next.kind);
  };
  return std::ranges::adjacent_find(all, repeats) != all.end();
}

class DecorationCheck {
 public:
  explicit DecorationCheck(const Context& context)
      : context_(context), has_repeats_(has_repeats(context.model.all_decorations())) {}

  void check(Decorate decorate) {
    const auto kind = static_cast<Deco>(decorate.decoration().number().value_or(0));
    const Id target = decorate.target().id();
    const Defined definition = context_.model.definition(target);
    if (!definition.sound()) return;
    const Operand word = decorate.decoration();
    if (!check_decoration_opcode(context_, decorate, kind)) return;
    if (decorate.is_for_member() && !may_decorate_member(kind)) {
      context_.report(decoration_not_for_member, word, "{} cannot be given to a member of a struct", text_of(word))
          .fix(removing(decorate))
          .blames(Cause(kind));
    } else if (const std::string_view wanted =
                   decorate.is_for_member() ? "" : wanted_decoration_target(context_, kind, target);
               !wanted.empty()) {
      context_
          .report(wrong_decoration_target, word, "{} is for {}, but {} is {}", text_of(word), wanted,
                  context_.name(target), decorated_in_words(context_.model, target))
          .note_definition(target, "defined here")
          .fix([decorate](Fixer& fixer) { offer_other_target(fixer, decorate, Safety::Unsafe); })
          .cite(kind == Deco::PerVertexKHR ? "VUID-StandaloneSpirv-PerVertexKHR-06777" : "")
          .blames(Cause(kind));
    } else if ((kind == Deco::Coherent || kind == Deco::Volatile) && context_.facts.vulkan_memory_model &&
               definition.op() != Op::DecorationGroup) {
      context_.report(decoration_in_memory_model, word,
                      "the Vulkan memory model has no {} decoration; each access says so instead", text_of(word));
    } else if (decorate.inst.op() == Op::DecorateId) {
      check_id_arguments(context_, decorate);
    } else if (!is_repeat(decorate, kind) && decorate.inst.op() == Op::MemberDecorateIdEXT) {
      check_member_offset_id(context_, decorate);
    }
    if (is_one_of(kind, Deco::ArrayStride, Deco::ArrayStrideIdEXT)) check_array_of_blocks(context_, decorate);
  }

 private:
  // True if it reports.
  bool is_repeat(Decorate decorate, Deco kind) {
    const std::optional<Deco> group = has_repeats_ ? exclusive_group(kind) : std::nullopt;
    if (!group) return false;
    const auto [first, is_new] = given_.try_emplace({decorate.target().id(), decorate.member(), *group}, decorate);
    if (!is_new) report_repeat(decorate, first->second, kind);
    return !is_new;
  }

  void report_repeat(Decorate again, Decorate first, Deco kind) {
    const bool is_same_kind = names(first.decoration(), kind);
    Finding& finding = context_.report(decoration_repeated, again.decoration(), "{}{} is already decorated with {}",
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
  const bool has_repeats_;
  std::map<std::tuple<Id, std::optional<uint32_t>, Deco>, Decorate> given_;
};

// A struct's members are all built-ins, or none is.
void check_built_in_members(const Context& context, Inst inst) {
  const Type type = context.model.type(inst.result());
  std::set<uint32_t> built_ins;
  for (const Decoration& decoration : context.model.decorations(inst.result()))
    if (decoration.kind == Deco::BuiltIn && decoration.member) built_ins.insert(*decoration.member);
  if (!type || built_ins.empty() || !context.facts.is_whole()) return;
  for (uint32_t member = 0; member < type.member_count(); ++member)
    if (!built_ins.contains(member) && *built_ins.rbegin() < type.member_count()) {
      context.report(built_in_members_mixed, head_span(inst),
                     "member {} of {} is a built-in, so member {} must be one too", *built_ins.begin(),
                     context.name(type.id()), member);
      return;
    }
}

// The decorations of groups, down to the instruction in hand.
using GroupDecorations = std::set<std::pair<Id, Deco>>;

// spirv-val follows only these through a group, and only if the group has them by then.
void check_group_target(const Context& context, Id group, Operand target, const GroupDecorations& given) {
  for (const Deco kind :
       {Deco::Block, Deco::BufferBlock, Deco::NonWritable, Deco::NonReadable, Deco::Uniform, Deco::Component,
        Deco::NoSignedWrap, Deco::NoUnsignedWrap, Deco::FPRoundingMode, Deco::RelaxedPrecision, Deco::Location}) {
    if (!given.contains({group, kind})) continue;
    const std::string_view wanted = wanted_decoration_target(context, kind, target.id());
    if (wanted.empty()) continue;
    Finding& finding = context.report(wrong_decoration_target, target,
                                      "{} has a decoration that is for {}, but {} is {}", context.name(group), wanted,
                                      context.name(target.id()), decorated_in_words(context.model, target.id()));
    finding.note_definition(target.id(), "defined here").once_for({Cause::Kind::Decorations, group});
    return;
  }
}

void check_group_decoration(const Context& context, GroupDecorate decorate, const GroupDecorations& given) {
  const Operand group = decorate.group();
  if (const Defined definition = context.model.definition(group.id());
      definition.sound() && definition.op() != Op::DecorationGroup) {
    context.report(not_a_decoration_group, group, "{} is no OpDecorationGroup", text_of(group))
        .note_definition(group.id(), "defined here");
    return;
  }
  std::set<Id> seen;
  for (const Operand target : decorate.targets()) {
    const Defined definition = context.model.definition(target.id());
    if (!definition.sound()) continue;
    if (decorate.is_for_members()) {
      check_member_index(context, target, {decorate.inst, target.position + 1});
    } else if (definition.op() == Op::DecorationGroup) {
      context.report(group_is_target, target, "{} is a group, which cannot take the decorations of a group",
                     text_of(target));
    } else if (!seen.insert(target.id()).second) {
      context.report(group_target_repeated, target, "{} is already in this list", text_of(target));
    } else {
      check_group_target(context, group.id(), target, given);
    }
  }
}

void check_decorations(const Context& context) {
  if (context.section.is_function() || !context.section.place.is_first || context.facts.fidelity != Fidelity::Exact)
    return;
  DecorationCheck check(context);
  GroupDecorations of_groups;
  // What could not be read may be a decoration.
  const bool has_faults = context.section.has_faults();
  for (const Inst inst : context.section.code.having(trait::annotation | trait::type)) {
    if (inst.op() == Op::Name) continue;
    if (inst.op() == Op::TypeStruct && !has_faults && context.model.type(inst.result()).holds(holding::built_in))
      check_built_in_members(context, inst);
    if (!inst.is(trait::annotation) || !inst.sound()) continue;
    if (is_one_of(inst.op(), Op::MemberName, Op::MemberDecorate, Op::MemberDecorateIdEXT))
      check_member_index(context, Annotation{inst}.target(), Annotation{inst}.member());
    if (is_one_of(inst.op(), Op::Decorate, Op::DecorateId, Op::MemberDecorate, Op::MemberDecorateIdEXT) ||
        Decorate{inst}.lacks_its_string())
      check.check({inst});
    if (inst.op() == Op::Decorate && context.model.definition(inst.id(0)).op() == Op::DecorationGroup)
      of_groups.emplace(inst.id(0), Decorate{inst}.kind().value_or(Deco::Max));
    if (inst.op() == Op::GroupDecorate || inst.op() == Op::GroupMemberDecorate)
      check_group_decoration(context, {inst}, of_groups);
  }
}

}  // namespace

extern const Topic decorations_topic{.rules = {&rule::bad_decoration}, .section = {{check_decorations}}};

}  // namespace spvflow
