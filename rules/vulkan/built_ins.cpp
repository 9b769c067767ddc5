#include <set>

#include "rules/core/call_chains.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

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

struct BuiltInRow {
  std::string_view name;
  Op scalar;       // of 32 bits, unless it is a bool
  uint32_t count;  // of a vector; 1 for a scalar, and 0 for an array
  std::string_view type_vuid;
  Stages inputs = stage::all;
  Stages outputs = stage::all;
};

constexpr Stages before_rasterization = stage::vertex | stage::tessellation | stage::geometry | stage::meshes;

constexpr std::array<BuiltInRow, 27> built_in_rows = {
    {{"Position", Op::TypeFloat, 4, "04321", stage::tessellation | stage::geometry, before_rasterization},
     {"PointSize", Op::TypeFloat, 1, "04317", stage::tessellation | stage::geometry, before_rasterization},
     {"ClipDistance", Op::TypeFloat, 0, "04191"},
     {"CullDistance", Op::TypeFloat, 0, "04200"},
     {"VertexIndex", Op::TypeInt, 1, "04400", stage::vertex, 0},
     {"InstanceIndex", Op::TypeInt, 1, "04265", stage::vertex, 0},
     {"BaseVertex", Op::TypeInt, 1, "04186", stage::vertex, 0},
     {"BaseInstance", Op::TypeInt, 1, "04183", stage::vertex, 0},
     {"DrawIndex", Op::TypeInt, 1, "04209"},
     {"InvocationId", Op::TypeInt, 1, "04259", stage::tessellation_control | stage::geometry, 0},
     {"PrimitiveId", Op::TypeInt, 1, "04337"},
     {"Layer", Op::TypeInt, 1, "04276"},
     {"ViewportIndex", Op::TypeInt, 1, "04408"},
     {"ViewIndex", Op::TypeInt, 1, "04403"},
     {"TessCoord", Op::TypeFloat, 3, "04389", stage::tessellation_evaluation, 0},
     {"FragCoord", Op::TypeFloat, 4, "04212", stage::fragment, 0},
     {"PointCoord", Op::TypeFloat, 2, "04313", stage::fragment, 0},
     {"FrontFacing", Op::TypeBool, 1, "04231", stage::fragment, 0},
     {"HelperInvocation", Op::TypeBool, 1, "04241", stage::fragment, 0},
     {"SampleId", Op::TypeInt, 1, "04356", stage::fragment, 0},
     {"SampleMask", Op::TypeInt, 0, "04359", stage::fragment, stage::fragment},
     {"FragDepth", Op::TypeFloat, 1, "04215", 0, stage::fragment},
     {"GlobalInvocationId", Op::TypeInt, 3, "04238", stage::workgroups, 0},
     {"LocalInvocationId", Op::TypeInt, 3, "04283", stage::workgroups, 0},
     {"WorkgroupId", Op::TypeInt, 3, "04424", stage::workgroups, 0},
     {"NumWorkgroups", Op::TypeInt, 3, "04298", stage::workgroups, 0},
     {"LocalInvocationIndex", Op::TypeInt, 1, "04286", stage::workgroups, 0}}};

const BuiltInRow* row_of(std::optional<uint32_t> built_in) {
  const auto* row = std::ranges::find(built_in_rows, built_in ? grammar::enumerant_name("BuiltIn", *built_in) : "",
                                      &BuiltInRow::name);
  return row == built_in_rows.end() ? nullptr : row;
}

// What is not known suits it.
bool suits(const BuiltInRow& row, Type type) {
  // There may be one for each vertex or primitive.
  const bool is_array = type.is_array();
  const bool may_be_arrayed = row.count == 0 || row.outputs == before_rasterization || row.outputs == stage::all;
  type = type.without_arrays();
  const bool is_vector = type.op() == Op::TypeVector;
  const Type scalar = is_vector ? type.inner() : type;
  if (!scalar || type.op() > Op::TypePipe || type.op() == Op::TypeStruct) return true;
  if (is_array ? !may_be_arrayed : row.count == 0) return false;
  return scalar.op() == row.scalar && (is_vector ? type.count() : 1) == std::max(row.count, 1U) &&
         (scalar.is_bool() || scalar.number()->width == 32);
}

void check_built_in_type(const DeclarationsContext& context, Id owner, const Decoration& decoration, Type type) {
  const BuiltInRow* row = decoration.kind == spv::Decoration::BuiltIn ? row_of(decoration.value) : nullptr;
  if (!row || suits(*row, type)) return;
  std::string wanted = row->scalar == Op::TypeInt ? "32-bit integer" : "32-bit float";
  if (row->scalar == Op::TypeBool) wanted = "bool";
  wanted = row->count == 1 ? "a " + wanted
                           : (row->count == 0 ? fmt::format("an array of {}s", wanted)
                                              : fmt::format("a vector of {} {}s", row->count, wanted));
  context
      .report(vulkan_built_in, context.module.definition(owner).inst().head_span(),
              "{0} is {1}, but {2}{3} is {4} (VUID-{0}-{0}-{5})", row->name, wanted,
              decoration.member ? fmt::format("member {} of ", *decoration.member) : "", context.model.name(owner),
              type_in_words(context.model, type.id()), row->type_vuid)
      .note_definition(type.id(), "declared here");
}

void check_built_in_stages(const DeclarationsContext& context, const Shader& shader, std::set<Id>& reported) {
  for (const auto& [id, user] : shader.used) {
    const Global& global = *context.declarations.global(id);
    const BuiltInRow* row = row_of(context.model.decoration_value(id, spv::Decoration::BuiltIn));
    const bool is_input = global.storage == spv::StorageClass::Input;
    if (!row || (!is_input && global.storage != spv::StorageClass::Output) ||
        ((is_input ? row->inputs : row->outputs) & shader.stage) || !reported.insert(id).second)
      continue;
    note_call_chain(context,
                    context.report(vulkan_built_in, global.inst.head_span(), "{} has no {} {}",
                                   shader.describe(context.model), is_input ? "input" : "output", row->name),
                    shader, user);
  }
}

void check_built_ins(const DeclarationsContext& context) {
  if (!context.target.is_vulkan()) return;
  std::set<Id> seen;
  const std::set<Id> used = context.declarations.used_globals();
  for (const Global& global : context.declarations.globals) {
    if (!used.contains(global.id())) continue;
    for (const Decoration& decoration : context.model.decorations(global.id()))
      check_built_in_type(context, global.id(), decoration, global.held);
    const Type block = global.held.without_arrays();
    if (block.op() != Op::TypeStruct || !seen.insert(block.id()).second) continue;
    for (const Decoration& decoration : context.model.decorations(block.id()))
      if (decoration.member && *decoration.member < block.member_count())
        check_built_in_type(context, block.id(), decoration, context.model.type(block.member_id(*decoration.member)));
  }
  for (const Shader& shader : context.declarations.shaders)
    if (shader.stage != 0) check_built_in_stages(context, shader, seen);
}

}  // namespace

extern const Topic vulkan_built_ins_topic{.rules = {&vulkan_built_in}, .check_declarations = check_built_ins};

}  // namespace spvflow
