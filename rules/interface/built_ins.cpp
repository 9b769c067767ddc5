#include <set>

#include "rules/core/call_chains.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/interface/built_in_parts.h"
#include "rules/interface/shared.h"

namespace spvflow {

const Rule rule::vulkan_built_in{"vulkan-built-in", Severity::Error,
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

namespace {

const DiagnosticCode built_in_type{rule::vulkan_built_in, "type"};
const DiagnosticCode built_in_storage{rule::vulkan_built_in, "storage-class"};
const DiagnosticCode built_in_stage{rule::vulkan_built_in, "stage"};
const DiagnosticCode built_in_member{rule::vulkan_built_in, "as-member"};
const DiagnosticCode built_in_of_group{rule::vulkan_built_in, "in-group"};
const DiagnosticCode built_in_vertex_id{rule::vulkan_built_in, "vertex-id", "VUID-StandaloneSpirv-BuiltIn-04668"};
const DiagnosticCode built_in_without_decoration{rule::vulkan_built_in, "needs-decoration"};
const DiagnosticCode built_in_without_mode{rule::vulkan_built_in, "needs-mode"};
const DiagnosticCode built_in_without_capability{rule::vulkan_built_in, "needs-capability"};
const DiagnosticCode built_in_primitive_count{rule::vulkan_built_in, "primitive-count"};
const DiagnosticCode built_in_view_count{rule::vulkan_built_in, "view-count",
                                         "VUID-ViewportMaskPerViewNV-ViewportMaskPerViewNV-04415"};
const DiagnosticCode built_in_index_count{rule::vulkan_built_in, "index-count"};
const DiagnosticCode built_in_heap_storage{rule::vulkan_built_in, "heap-storage-class"};

// The execution mode that a built-in goes with.
struct BuiltInMode {
  spv::BuiltIn built_in;
  spv::ExecutionMode mode;
  std::string_view vuid;
};

constexpr std::array<BuiltInMode, 4> modes_of_built_ins = {
    {{spv::BuiltIn::FragDepth, spv::ExecutionMode::DepthReplacing, "VUID-FragDepth-FragDepth-04216"},
     {spv::BuiltIn::PrimitivePointIndicesEXT, spv::ExecutionMode::OutputPoints,
      "VUID-PrimitivePointIndicesEXT-PrimitivePointIndicesEXT-07042"},
     {spv::BuiltIn::PrimitiveLineIndicesEXT, spv::ExecutionMode::OutputLinesEXT,
      "VUID-PrimitiveLineIndicesEXT-PrimitiveLineIndicesEXT-07048"},
     {spv::BuiltIn::PrimitiveTriangleIndicesEXT, spv::ExecutionMode::OutputTrianglesEXT,
      "VUID-PrimitiveTriangleIndicesEXT-PrimitiveTriangleIndicesEXT-07054"}}};

// What PrimitiveIndicesNV has for each primitive.
struct PrimitiveCorners {
  spv::ExecutionMode mode;
  uint64_t count;
  std::string_view vuid;
};

constexpr std::array<PrimitiveCorners, 3> corners_of_primitives = {
    {{spv::ExecutionMode::OutputPoints, 1, "VUID-PrimitiveIndicesNV-OutputPoints-04342"},
     {spv::ExecutionMode::OutputLinesEXT, 2, "VUID-PrimitiveIndicesNV-OutputLinesNV-04343"},
     {spv::ExecutionMode::OutputTrianglesEXT, 3, "VUID-PrimitiveIndicesNV-OutputTrianglesNV-04344"}}};

// Each variable or member gets one finding at most.
class BuiltInCheck {
 public:
  explicit BuiltInCheck(const DeclarationsContext& context) : context_(context), model_(context.model) {}

  // What holds whether a variable is used or not.
  void check_declaration(const Global& global) {
    for (const BuiltInPart& part : parts_.of(global)) {
      if (!part.member) check_part(part);
      if (part.row) check_storage(global, part);
      if (is_one_of(part.built_in, spv::BuiltIn::SamplerHeapEXT, spv::BuiltIn::ResourceHeapEXT))
        check_heap(global, part);
    }
  }

  // What holds whether a variable has this type or not.
  void check_block(Type block) {
    for (const BuiltInPart& part : parts_.members_of(block)) check_part(part);
  }

  // spirv-val judges a built-in's type on the group, unless that has to wait for a stage.
  void check_group(Inst group) const {
    const std::optional<uint32_t> number = model_.decoration_value(group.result(), spv::Decoration::BuiltIn);
    const BuiltInRow* row = built_in_row(number);
    if (row ? is_one_of(row->kind, BuiltInRow::Kind::Plain, BuiltInRow::Kind::Variable)
            : is_one_of(static_cast<spv::BuiltIn>(number.value_or(UINT32_MAX)), spv::BuiltIn::WorkgroupSize,
                        spv::BuiltIn::VertexId))
      context_.report(built_in_of_group, head_span(group),
                      "{} is a group, so it cannot be a built-in; decorate its target instead",
                      model_.name(group.result()));
  }

  void check_uses(const Shader& shader) {
    for (const auto& [id, user] : shader.used) {
      const Global& global = *context_.declarations.global(id);
      if (!global.is_input_or_output()) continue;
      for (const BuiltInPart& part : parts_.of(global)) {
        if (!part.row) continue;
        const Use use{shader, user, global, part};
        check_stage(use);
        check_type_in_stage(use);
        check_capability(use);
        check_mode(use);
        if (shader.stage == stage::mesh && part.row->mesh.size != 0) check_primitives(use);
        if (part.built_in == spv::BuiltIn::PrimitiveIndicesNV) check_index_count(use);
      }
    }
  }

 private:
  struct Use {
    const Shader& shader;
    Id user;  // the function
    const Global& global;
    const BuiltInPart& part;
  };

  bool is_first(const BuiltInPart& part) { return reported_.emplace(part.owner, part.member).second; }

  // spirv-val is content if any member of the block has it.
  bool has(const BuiltInPart& part, spv::Decoration kind) const {
    return std::ranges::count(model_.decorations(part.owner), kind, &Decoration::kind) > 0;
  }

  static Finding& cite(Finding& finding, const BuiltInRow& row, uint32_t vuid) {
    if (row.kind == BuiltInRow::Kind::Unchecked) finding.tolerate();
    return finding.cite(row.vuid(vuid));
  }

  void check_part(const BuiltInPart& part) {
    using enum spv::BuiltIn;
    if (part.built_in == VertexId && is_first(part)) report_vertex_id(part);
    const bool is_variable = part.row ? part.row->kind == BuiltInRow::Kind::Variable
                                      : is_one_of(part.built_in, SamplerHeapEXT, ResourceHeapEXT);
    if (part.member && is_variable && is_first(part))
      context_.report(built_in_member, part.span(context_), "{} is a variable of its own in Vulkan, and cannot be {}",
                      enumerant_name(part.built_in), part.describe(model_));
    if (!part.row) return;
    if (part.row->vuids.type != 0 && !part.row->type_depends_on_stage() && !part.row->type.suits(model_, part.type))
      report_type(part, part.row->type.words(), part.row->vuids.type);
    if (is_one_of(part.built_in, TessLevelInner, TessLevelOuter) && !has(part, spv::Decoration::Patch))
      report_undecorated(part, spv::Decoration::Patch, "VUID-StandaloneSpirv-TessLevelInner-10880");
    if (part.row->vuids.per_view != 0 && !has(part, spv::Decoration::PerViewNV))
      report_undecorated(part, spv::Decoration::PerViewNV, part.row->vuid(part.row->vuids.per_view));
    if (part.built_in == ViewportMaskPerViewNV) check_view_count(part);
  }

  std::optional<uint64_t> length_of(Type array) const {
    return array.op() == Op::TypeArray ? model_.constant(array.length_id()).bits() : std::nullopt;
  }

  // In an array of arrays, the outer one is of vertices or primitives.
  void check_view_count(const BuiltInPart& part) {
    constexpr uint64_t most_views = 32;
    const uint64_t views = length_of(part.type.inner().is_array() ? part.type.inner() : part.type).value_or(0);
    if (views > most_views && is_first(part))
      context_
          .report(built_in_view_count, part.span(context_),
                  "ViewportMaskPerViewNV is for {} views at most, but {} has {}", most_views, part.describe(model_),
                  views)
          .tolerate();
  }

  void check_heap(const Global& global, const BuiltInPart& part) {
    if (part.member || global.storage == spv::StorageClass::UniformConstant) return;
    context_
        .report(built_in_heap_storage, Variable{global.inst}.storage_class(),
                "{} is in UniformConstant, but {} is in {}", enumerant_name(part.built_in), model_.name(global.id()),
                global.storage_name())
        .cite(part.built_in == spv::BuiltIn::SamplerHeapEXT ? "VUID-SamplerHeapEXT-SamplerHeapEXT-11239"
                                                            : "VUID-ResourceHeapEXT-ResourceHeapEXT-11241")
        .tolerate();
  }

  void check_index_count(const Use& use) {
    const std::optional<uint64_t> length = length_of(use.part.type);
    const Shader::GivenModes modes = use.shader.modes_among({spv::ExecutionMode::OutputPrimitivesEXT});
    if (!length || modes.empty()) return;
    const Operand primitives = modes.back().arguments().front();
    for (const auto& [mode, corners, vuid] : corners_of_primitives)
      if (!use.shader.modes_among({mode}).empty() && *length != corners * primitives.number().value_or(0) &&
          is_first(use.part))
        context_
            .report(built_in_index_count, head_span(use.global.inst),
                    "PrimitiveIndicesNV has {} for each of the {} primitives of {}, but {} has {} in all", corners,
                    text_of(primitives), use.shader.describe(model_), use.part.describe(model_), *length)
            .cite(std::string(vuid))
            .note(primitives, "the number of primitives is set here")
            .tolerate();
  }

  void report_vertex_id(const BuiltInPart& part) const {
    const Span name = part.span(context_);
    Finding& finding = context_.report(built_in_vertex_id, name, "Vulkan does not have VertexId; it has VertexIndex");
    if (context_.declarations.decorating(part.owner, part.member, spv::Decoration::BuiltIn).inst)
      finding.fix(
          [name](Fixer& fixer) { fixer.offer("Use VertexIndex", Safety::Unsafe).replace(name, "VertexIndex"); });
  }

  void report_type(const BuiltInPart& part, const std::string& wanted, uint32_t vuid) {
    if (!is_first(part)) return;
    Finding& finding = context_.report(built_in_type, head_span(context_.module.definition(part.owner).inst()),
                                       "{} is {}, but {} is {}", part.row->name(), wanted, part.describe(model_),
                                       type_in_words(model_, part.type.id()));
    cite(finding, *part.row, vuid).note_definition(part.type.id(), "declared here");
  }

  void report_undecorated(const BuiltInPart& part, spv::Decoration kind, std::string vuid) {
    if (!context_.declarations.complete || !is_first(part)) return;
    Finding& finding =
        context_
            .report(built_in_without_decoration, part.span(context_), "{} is {}, so it also needs the decoration {}",
                    part.describe(model_), part.row->name(), enumerant_name(kind))
            .cite(std::move(vuid))
            .fix(adding(part.decorated_with(model_, enumerant_name(kind))))
            .may_follow_from(Cause(kind))
            .needs_every_id();
    if (part.row->kind == BuiltInRow::Kind::Unchecked) finding.tolerate();
  }

  void check_storage(const Global& global, const BuiltInPart& part) {
    const BuiltInRow& row = *part.row;
    if ((global.storage == spv::StorageClass::Input && row.inputs != 0) ||
        (global.storage == spv::StorageClass::Output && row.outputs != 0) || !is_first(part))
      return;
    std::pair<std::string_view, uint32_t> wanted = {"an Input or an Output", row.vuids.storage};
    if (row.outputs == 0) wanted = {"an Input", row.vuids.no_output};
    if (row.inputs == 0) wanted = {"an Output", row.vuids.no_input};
    Finding& finding =
        context_.report(built_in_storage, Variable{global.inst}.storage_class(), "{} is {}, but {} is in {}",
                        row.name(), wanted.first, model_.name(global.id()), global.storage_name());
    const Cause cause(Cause::Kind::Decorations, global.id());
    cite(finding, row, wanted.second).may_follow_from(cause);
    if (finding.severity == Severity::Error)
      finding.blames(cause).explains_earlier = true;  // a warning must hide no error
  }

  void check_stage(const Use& use) {
    const BuiltInRow& row = *use.part.row;
    const Stages stage = use.shader.stage;
    const bool is_input = use.global.storage == spv::StorageClass::Input;
    if (((is_input ? row.inputs : row.outputs) & stage) != 0) return;
    const bool is_tolerated = is_input && (stage & row.tolerated_inputs) != 0;
    if (is_tolerated && use.part.member) return;  // it must not hide the errors of the other members
    const bool is_warning = row.kind == BuiltInRow::Kind::Unchecked;
    if (!is_first(use.part) || (use.part.member && !misplaced_blocks_.emplace(use.global.id(), is_warning).second))
      return;
    Finding& finding = context_.report(built_in_stage, head_span(use.global.inst), "{} has no {} {}",
                                       use.shader.describe(model_), is_input ? "input" : "output", row.name());
    const uint32_t of_direction = is_input ? row.vuids.no_input : row.vuids.no_output;
    cite(finding, row, ((row.inputs | row.outputs) & stage) != 0 ? of_direction : row.vuids.stage);
    if (is_tolerated) finding.tolerate();
    chains_.note(finding, use.shader, use.user);
  }

  // Whether a variable may hold an array, with an element for each vertex or primitive.
  static bool may_be_arrayed(const Use& use) {
    if (use.part.member) return false;
    if (use.part.row->kind == BuiltInRow::Kind::PerVertex)
      return !(use.shader.stage & (stage::vertex | stage::fragment));
    return use.part.built_in != spv::BuiltIn::PrimitiveShadingRateKHR;
  }

  void check_type_in_stage(const Use& use) {
    const BuiltInPart& part = use.part;
    const BuiltInRow& row = *part.row;
    if (!row.type_depends_on_stage() || !part.type) return;
    const bool suits_alone = row.type.suits(model_, part.type);
    const bool suits_as_array = part.type.op() == Op::TypeArray && row.type.suits(model_, part.type.inner());
    if (use.shader.stage != stage::mesh || row.kind != BuiltInRow::Kind::PerPrimitive) {
      if (!suits_alone && !(suits_as_array && may_be_arrayed(use))) report_type(part, row.type.words(), row.vuids.type);
    } else if (!suits_as_array && (!suits_alone || !part.member ||
                                   (!has(part, spv::Decoration::Block) && context_.declarations.complete))) {
      report_type(part, fmt::format("{} for each primitive, in an array or as a member of a Block", row.type.words()),
                  row.mesh.type);
    }
  }

  void check_capability(const Use& use) {
    using enum spv::Capability;
    const Facts& facts = context_.facts;
    const spv::BuiltIn built_in = use.part.built_in;
    if (built_in == spv::BuiltIn::PrimitiveId && use.shader.stage == stage::fragment) {
      if (!facts.declares(Geometry) && !facts.declares(Tessellation) && !facts.declares(MeshShadingEXT) &&
          !facts.declares(MeshShadingNV))
        report_capability(use, Geometry, "VUID-PrimitiveId-Fragment-04333");
    } else if (is_one_of(built_in, spv::BuiltIn::Layer, spv::BuiltIn::ViewportIndex) &&
               (use.shader.stage & (stage::vertex | stage::tessellation_evaluation))) {
      constexpr MinorVersion first_with_own_capabilities = 5;
      const bool is_layer = built_in == spv::BuiltIn::Layer;
      const spv::Capability own = is_layer ? ShaderLayer : ShaderViewportIndex;
      if (!facts.declares(own) && !facts.declares(ShaderViewportIndexLayerEXT))
        report_capability(use,
                          context_.target.version >= first_with_own_capabilities ? own : ShaderViewportIndexLayerEXT,
                          is_layer ? "VUID-Layer-Layer-04273" : "VUID-ViewportIndex-ViewportIndex-04405");
    }
  }

  void report_capability(const Use& use, spv::Capability wanted, std::string vuid) {
    if (!context_.declarations.complete || !is_first(use.part)) return;
    Finding& finding =
        context_.report(built_in_without_capability, use.part.span(context_), "{} needs the capability {} to use {}",
                        use.shader.describe(model_), enumerant_name(wanted), use.part.row->name());
    finding.cite(std::move(vuid)).fix([wanted](Fixer& fixer) {
      const std::string line = fmt::format("OpCapability {}", enumerant_name(wanted));
      Patch& patch = fixer.offer("Add " + line, Safety::Unsafe);
      add_declaration(patch, line);
      if (wanted == spv::Capability::ShaderViewportIndexLayerEXT &&
          !fixer.module().facts().extends(Extension::SPV_EXT_shader_viewport_index_layer))
        add_declaration(patch, "OpExtension \"SPV_EXT_shader_viewport_index_layer\"");
    });
    finding.may_follow_from(Cause(wanted));
    chains_.note(finding, use.shader, use.user);
  }

  void check_mode(const Use& use) {
    const auto wanted = std::ranges::find(modes_of_built_ins, use.part.built_in, &BuiltInMode::built_in);
    if (wanted == modes_of_built_ins.end() || !context_.declarations.complete ||
        !use.shader.modes_among({wanted->mode}).empty() || !context_.module.definition(use.user).reliable() ||
        !is_first(use.part))
      return;
    Finding& finding = context_.report(built_in_without_mode, chains_.first_use(use.user, use.global.id()),
                                       "{} uses {}, so it needs the execution mode {}", use.shader.describe(model_),
                                       use.part.row->name(), enumerant_name(wanted->mode));
    finding.cite(std::string(wanted->vuid)).needs_every_id();
    if (wanted->mode == spv::ExecutionMode::DepthReplacing)
      finding.fix(adding(fmt::format("OpExecutionMode {} DepthReplacing", text_of(use.shader.entry.function()))));
    chains_.note(finding, use.shader, use.user);
  }

  void check_primitives(const Use& use) {
    const BuiltInPart& part = use.part;
    const BuiltInRow& row = *part.row;
    if (row.mesh.per_primitive != 0 && !has(part, spv::Decoration::PerPrimitiveEXT))
      report_undecorated(part, spv::Decoration::PerPrimitiveEXT, row.vuid(row.mesh.per_primitive));
    const bool is_in_block = !part.type.is_array();
    const Type array = is_in_block ? use.global.held : part.type;
    const Shader::GivenModes modes = use.shader.modes_among({spv::ExecutionMode::OutputPrimitivesEXT});
    if (array.op() != Op::TypeArray || modes.empty()) return;
    const Operand count = modes.back().arguments().front();
    const std::optional<uint64_t> length = model_.constant(array.length_id()).bits();
    if (!length || length == count.number() || !is_first(part)) return;
    context_
        .report(built_in_primitive_count, head_span(use.global.inst),
                "{} has an element for each of the {} primitives of {}, but {} has {}", row.name(), text_of(count),
                use.shader.describe(model_), model_.name(use.global.id()), *length)
        .cite(row.vuid(row.mesh.size + (is_in_block ? 1 : 0)))
        .note(count, "the number of primitives is set here")
        .once_for({Cause::Kind::TypeOfVariable, use.global.id()});
  }

  const DeclarationsContext& context_;
  const Model& model_;
  CallChains chains_{context_};
  BuiltInParts parts_{model_};
  std::set<std::pair<Id, std::optional<uint32_t>>> reported_;
  std::set<std::pair<Id, bool>> misplaced_blocks_;  // each, and whether it got only a warning
};

void check_built_ins(const DeclarationsContext& context) {
  if (!context.target.is_vulkan()) return;
  if (std::ranges::count(context.model.all_decorations(), spv::Decoration::BuiltIn, &Decoration::kind) == 0) return;
  BuiltInCheck check(context);
  for (const Inst structure : context.declarations.structs) check.check_block(context.model.type(structure.result()));
  for (const Inst group : context.declarations.decoration_groups) check.check_group(group);
  for (const Global& global : context.declarations.globals) check.check_declaration(global);
  for (const Shader& shader : context.declarations.shaders)
    if (shader.stage != 0) check.check_uses(shader);
}

}  // namespace

extern const Topic vulkan_built_ins_topic{.rules = {&rule::vulkan_built_in}, .module = {check_built_ins}};

}  // namespace spvflow
