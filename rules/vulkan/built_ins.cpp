#include <set>

#include "rules/core/call_chains.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/vulkan/built_in_rows.h"

namespace spvflow {
namespace {

const Rule vulkan_built_in{"vulkan-built-in", Severity::Error,
                           "A built-in of the wrong type, or in a stage that does not have it.",
                           "Vulkan fixes the type of each built-in, and the stages that read or write it.", R"(
; With --target-env vulkan1.2
          OpCapability Shader
          OpMemoryModel Logical GLSL450
          OpEntryPoint Vertex %main "main" %index
          OpDecorate %index BuiltIn VertexIndex
  %void = OpTypeVoid
    %fn = OpTypeFunction %void
%number = OpTypeFloat 32
 %input = OpTypePointer Input %number
 %index = OpVariable %input Input
  %main = OpFunction %void None %fn
 %entry = OpLabel
  %read = OpLoad %number %index
          OpReturn
          OpFunctionEnd)"};

// A variable that is a built-in, or a member of its block that is one.
struct BuiltInPart {
  Id owner;
  std::optional<uint32_t> member;
  Type type;
  const BuiltInRow* row;
};

std::vector<BuiltInPart> built_in_members(const Model& model, Type block) {
  std::vector<BuiltInPart> parts;
  if (block.op() != Op::TypeStruct) return parts;
  for (const Decoration& decoration : model.decorations(block.id()))
    if (decoration.kind == spv::Decoration::BuiltIn && decoration.member && *decoration.member < block.member_count())
      if (const BuiltInRow* row = built_in_row(decoration.value))
        parts.push_back({block.id(), decoration.member, model.type(block.member_id(*decoration.member)), row});
  return parts;
}

class BuiltInCheck {
 public:
  explicit BuiltInCheck(const DeclarationsContext& context) : context_(context), model_(context.model) {}

  // Whether it is used or not.
  void check_storage(const Global& global) {
    const BuiltInRow* row = built_in_row(model_.decoration_value(global.id(), spv::Decoration::BuiltIn));
    if (!row || (row->inputs != 0 && row->outputs != 0)) return;
    const bool is_input = row->inputs != 0;
    if (global.storage != (is_input ? spv::StorageClass::Input : spv::StorageClass::Output) && is_first(global.id()))
      context_.report(vulkan_built_in, Variable{global.inst}.storage_class(), "{} is an {}, but {} is in {} ({})",
                      row->name(), is_input ? "Input" : "Output", model_.name(global.id()), global.storage_name(),
                      row->vuid(is_input ? row->vuids.no_output : row->vuids.no_input));
  }

  void check(const Shader& shader) {
    for (const auto& [id, user] : shader.used) {
      const Global& global = *context_.declarations.global(id);
      for (const BuiltInPart& part : built_ins_of(global))
        // spirv-val does not hold all the members of a mesh's blocks to their stage.
        if (check_type(part) && shader.stage != 0 && !(part.member && (shader.stage & stage::meshes)))
          check_stage(shader, user, global, *part.row);
    }
    std::map<std::pair<spv::StorageClass, uint32_t>, Id> listed;
    for (const Operand operand : shader.entry.interface()) {
      const Global* global = context_.declarations.global(operand.id());
      const std::optional<uint32_t> built_in = model_.decoration_value(operand.id(), spv::Decoration::BuiltIn);
      if (!global || !built_in || !global->is_input_or_output()) continue;
      check_location(*global);
      if (const Id first = listed.try_emplace({global->storage, *built_in}, global->id()).first->second;
          first != global->id())
        report_repeat(*global, first, *built_in);
    }
  }

 private:
  std::vector<BuiltInPart> built_ins_of(const Global& global) {
    const Type block = global.held.without_arrays();
    const auto [members, is_new] = members_.try_emplace(block.id());
    if (is_new) members->second = built_in_members(model_, block);
    std::vector<BuiltInPart> parts = members->second;
    if (const BuiltInRow* row = built_in_row(model_.decoration_value(global.id(), spv::Decoration::BuiltIn)))
      parts.insert(parts.begin(), {global.id(), std::nullopt, global.held, row});
    return parts;
  }

  bool is_first(Id id, std::optional<uint32_t> member = {}) { return reported_.emplace(id, member).second; }

  bool check_type(const BuiltInPart& part) {
    if (part.row->suits(part.type)) return true;
    if (is_first(part.owner, part.member))
      context_
          .report(vulkan_built_in, head_span(context_.module.definition(part.owner).inst()),
                  "{} is {}, but {}{} is {} ({})", part.row->name(), part.row->type.words(),
                  part.member ? fmt::format("member {} of ", *part.member) : "", model_.name(part.owner),
                  type_in_words(model_, part.type.id()), part.row->vuid(part.row->vuids.type))
          .note_definition(part.type.id(), "declared here");
    return false;
  }

  void check_stage(const Shader& shader, Id user, const Global& global, const BuiltInRow& row) {
    if (!global.is_input_or_output()) return;
    const bool is_input = global.storage == spv::StorageClass::Input;
    if (((is_input ? row.inputs : row.outputs) & shader.stage) == 0) {
      const uint32_t of_direction = is_input ? row.vuids.no_input : row.vuids.no_output;
      const bool has_it_at_all = ((row.inputs | row.outputs) & shader.stage) != 0;
      if (!is_first(global.id())) return;
      Finding& finding = context_.report(vulkan_built_in, head_span(global.inst), "{} has no {} {} ({})",
                                         shader.describe(model_), is_input ? "input" : "output", row.name(),
                                         row.vuid(has_it_at_all ? of_direction : row.vuids.stage));
      if (is_input && (shader.stage & row.tolerated_inputs)) finding.tolerate();
      chains_.note(finding, shader, user);
    } else if (row.built_in == spv::BuiltIn::FragDepth && context_.declarations.complete &&
               shader.modes_among({spv::ExecutionMode::DepthReplacing}).empty() &&
               context_.module.definition(user).reliable()) {
      Finding& finding = context_.report(vulkan_built_in, chains_.first_use(user, global.id()),
                                         "{} uses FragDepth, so it needs the execution mode DepthReplacing ({})",
                                         shader.describe(model_), row.vuid(row.vuids.type + 1));
      finding.fix(adding(fmt::format("OpExecutionMode {} DepthReplacing", text_of(shader.entry.function()))))
          .needs_every_id();
      chains_.note(finding, shader, user);
    }
  }

  void check_location(const Global& global) {
    for (const spv::Decoration kind : {spv::Decoration::Location, spv::Decoration::Component})
      if (const Decorate decorate = context_.declarations.decorating(global.id(), {}, kind);
          decorate.inst && is_first(global.id())) {
        Finding& finding = context_.report(vulkan_built_in, decorate.decoration(),
                                           "{} is a built-in, so it has no {} (VUID-StandaloneSpirv-Location-04915)",
                                           model_.name(global.id()), text_of(decorate.decoration()));
        finding.fix(removing(decorate));
        // Of a struct, spirv-val asks only whether its members are built-ins.
        if (global.held.op() == Op::TypeStruct) finding.tolerate();
      }
  }

  void report_repeat(const Global& global, Id first, uint32_t built_in) {
    if (!is_first(global.id())) return;
    context_
        .report(vulkan_built_in, head_span(global.inst),
                "{} and {} are both the {} built-in {} of one entry point (VUID-StandaloneSpirv-OpEntryPoint-{})",
                model_.name(first), model_.name(global.id()), global.storage_name(),
                enumerant_name(static_cast<spv::BuiltIn>(built_in), model_.grammar()),
                global.storage == spv::StorageClass::Input ? "09658" : "09659")
        .note_definition(first, "declared here");
  }

  const DeclarationsContext& context_;
  CallChains chains_{context_};
  const Model& model_;
  std::map<Id, std::vector<BuiltInPart>> members_;  // many variables may have one wide block
  std::set<std::pair<Id, std::optional<uint32_t>>> reported_;
};

void check_workgroup_size(const DeclarationsContext& context) {
  constexpr BuiltInRow row{spv::BuiltIn::WorkgroupSize, {Op::TypeInt, 3}, 0, 0, {0, 0, 0, 4427}};
  for (const Inst inst : context.declarations.section.code)
    if (inst.is(trait::constant) &&
        context.model.decoration_value(inst.result(), spv::Decoration::BuiltIn) ==
            static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize) &&
        !row.suits(context.model.type(inst.type())))
      context.report(vulkan_built_in, head_span(inst), "WorkgroupSize is {}, but {} is {} ({})", row.type.words(),
                     context.model.name(inst.result()), type_in_words(context.model, inst.type()),
                     row.vuid(row.vuids.type));
}

void check_built_ins(const DeclarationsContext& context) {
  if (!context.target.is_vulkan()) return;
  BuiltInCheck check(context);
  for (const Global& global : context.declarations.globals) check.check_storage(global);

  for (const Shader& shader : context.declarations.shaders) check.check(shader);
  check_workgroup_size(context);
}

}  // namespace

extern const Topic vulkan_built_ins_topic{.rules = {&vulkan_built_in}, .module = {check_built_ins}};

}  // namespace spvflow
