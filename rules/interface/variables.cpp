// What the variables of one interface may be, alone and together.

#include <set>

#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"
#include "rules/interface/built_in_parts.h"
#include "rules/interface/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode built_in_with_location{rule::vulkan_built_in, "has-location",
                                            "VUID-StandaloneSpirv-Location-04915"};
const DiagnosticCode built_in_repeated{rule::vulkan_built_in, "repeated"};
const DiagnosticCode interface_second_of_storage{rule::interface_mismatch, "second-of-storage-class"};
const DiagnosticCode interface_second_block{rule::interface_mismatch, "second-built-in-block"};
const DiagnosticCode interface_not_a_block{rule::interface_mismatch, "built-ins-without-block"};
const DiagnosticCode interface_mesh_output{rule::interface_mismatch, "mesh-output-not-array"};
const DiagnosticCode interface_per_primitive{rule::interface_mismatch, "per-primitive"};
const DiagnosticCode interface_per_vertex{rule::interface_mismatch, "per-vertex",
                                          "VUID-StandaloneSpirv-PerVertexKHR-06777"};
const DiagnosticCode interface_per_vertex_type{rule::interface_mismatch, "per-vertex-not-array",
                                               "VUID-StandaloneSpirv-Input-06778"};
const DiagnosticCode interface_small_float{rule::interface_mismatch, "encoded-float"};
const DiagnosticCode interface_output_offset{rule::interface_mismatch, "offset-in-output",
                                             "VUID-StandaloneSpirv-Offset-04716"};
const DiagnosticCode interface_input_offset{rule::interface_mismatch, "offset-in-input",
                                            "VUID-StandaloneSpirv-Offset-12509"};
const DiagnosticCode interface_void{rule::interface_mismatch, "holds-void"};
const DiagnosticCode built_in_listed_twice{rule::interface_mismatch, "built-in-listed-twice"};
const DiagnosticCode interface_pointer{rule::interface_mismatch, "holds-pointer", "VUID-StandaloneSpirv-Input-09557"};

// The VUID, which may be empty, if an interface has only one variable of this storage class.
std::optional<std::string_view> limit_to_one_variable(spv::StorageClass storage, const Target& target) {
  using enum spv::StorageClass;
  if (storage == TaskPayloadWorkgroupEXT) return "";
  if (!target.is_vulkan()) return std::nullopt;
  switch (storage) {
    case IncomingRayPayloadKHR: return "VUID-StandaloneSpirv-IncomingRayPayloadKHR-04700";
    case HitAttributeKHR: return "VUID-StandaloneSpirv-HitAttributeKHR-04702";
    case IncomingCallableDataKHR: return "VUID-StandaloneSpirv-IncomingCallableDataKHR-04706";
    default: return std::nullopt;
  }
}

// Each variable gets one error at most.
class InterfaceVariableCheck {
 public:
  explicit InterfaceVariableCheck(const DeclarationsContext& context) : context_(context), model_(context.model) {}

  void check(const Shader& shader) {
    only_of_storage_.clear();
    built_ins_.clear();
    listed_built_ins_.clear();
    for (const Operand listed : shader.entry.interface()) {
      const Global* global = context_.declarations.global(listed.id());
      if (!global) continue;
      if (const auto vuid = limit_to_one_variable(global->storage, context_.target))
        check_alone(shader, listed, *global, *vuid);
      if (!global->is_input_or_output()) continue;
      const std::span<const BuiltInPart> parts = parts_.of(*global);
      if (!parts.empty()) check_listed_once(listed, *global, parts.front());
      check_no_offsets(*global);
      if (context_.target.is_vulkan()) {
        if ((shader.stage & stage::classic) && parts.empty()) check_holds_data(*global);
        check_built_ins_of(*global, parts);
        check_per_vertex(shader, *global);
        check_encodings(*global);
      }
      if (!parts.empty() && parts.front().member && global->held.op() == Op::TypeStruct) check_block(listed, *global);
      if (shader.stage & (stage::mesh | stage::fragment)) check_for_meshes(shader, *global);
    }
  }

  void check_pointers(const Global& global) {
    if (global.is_input_or_output() && global.held.holds(holding::address) && is_first(global))
      context_.report(
          interface_pointer, head_span(global.inst),
          "{} is an {}, so it cannot hold a pointer; pass the address as a 64-bit integer or two 32-bit ones",
          model_.name(global.id()), global.storage_name());
  }

 private:
  bool is_first(const Global& global) { return reported_.insert(global.id()).second; }

  // None unless another variable came before it.
  Id rival_in_storage(const Global& global) {
    const Id first = only_of_storage_.try_emplace(global.storage, global.id()).first->second;
    return first == global.id() ? Id() : first;
  }

  void check_alone(const Shader& shader, Operand listed, const Global& global, std::string_view vuid) {
    if (const Id first = rival_in_storage(global); first && is_first(global))
      context_
          .report(interface_second_of_storage, listed, "{} has one variable in {} at most, but lists {} and {}",
                  shader.describe(model_), global.storage_name(), model_.name(first), model_.name(global.id()))
          .cite(std::string(vuid));
  }

  // From SPIR-V 1.4 no variable is listed twice, which is another check's error.
  void check_listed_once(Operand listed, const Global& global, const BuiltInPart& part) {
    constexpr MinorVersion lists_each_once = 4;
    if (!listed_built_ins_.insert(global.id()).second && (context_.target.is_vulkan() || part.member) &&
        context_.target.may_be(before_version(lists_each_once)) && is_first(global))
      context_
          .report(built_in_listed_twice, listed, "{} is listed twice, and an interface has each built-in once",
                  text_of(listed))
          .cite(global.storage == spv::StorageClass::Input ? "VUID-StandaloneSpirv-OpEntryPoint-09658"
                                                           : "VUID-StandaloneSpirv-OpEntryPoint-09659")
          .fix([listed](Fixer& fixer) { fixer.offer("Remove it from the interface", Safety::Safe).remove(listed); })
          .versions = before_version(lists_each_once);
  }

  // Only transform feedback gives a member of an interface a place in memory.
  void check_no_offsets(const Global& global) {
    const bool is_output = global.storage == spv::StorageClass::Output;
    if (global.held.op() != Op::TypeStruct || !global.held.info().laid_out || !context_.facts.is_whole() ||
        (is_output && context_.facts.declares(spv::Capability::TransformFeedback)))
      return;
    const std::span<const Decoration> all = model_.decorations(global.held.id());
    const auto offset = std::ranges::find(all, spv::Decoration::Offset, &Decoration::kind);
    if (offset == all.end() || !is_first(global)) return;
    const Decorate decorate = context_.declarations.decorating(offset->target, offset->member, offset->kind);
    context_
        .report(is_output ? interface_output_offset : interface_input_offset,
                decorate.inst ? Span(decorate.decoration()) : head_span(global.inst),
                "{}{} is part of the {} {}, so it has {}",
                offset->member ? member_in_words(model_, offset->target, *offset->member) + " of " : "",
                model_.name(offset->target), global.storage_name(), model_.name(global.id()),
                is_output ? "an Offset only with the capability TransformFeedback" : "no Offset")
        .note_definition(global.id(), "declared here");
  }

  void check_holds_data(const Global& global) {
    if (global.held.is_void() && is_first(global))
      context_
          .report(interface_void, head_span(global.inst), "{} is an {}, so it cannot point to void",
                  model_.name(global.id()), global.storage_name())
          .note_definition(global.inst.type(), "its type is declared here");
  }

  void check_block(Operand listed, const Global& global) {
    const Id block = global.held.id();
    if (const Id first = rival_in_storage(global); first && is_first(global)) {
      context_.report(interface_second_block, listed,
                      "{} and {} are both {} blocks of built-ins, and an interface has only one", model_.name(first),
                      model_.name(global.id()), global.storage_name());
    } else if (context_.declarations.complete && !model_.has_decoration(block, spv::Decoration::Block) &&
               is_first(global)) {
      context_
          .report(interface_not_a_block, head_span(context_.module.definition(block).inst()),
                  "the members of {} are built-ins, so it needs the decoration Block", model_.name(block))
          .cite("VUID-StandaloneSpirv-Location-04919")
          .fix(adding(fmt::format("OpDecorate {} Block", model_.name(block))))
          .may_follow_from(Cause(spv::Decoration::Block))
          .needs_every_id();
    }
  }

  void check_built_ins_of(const Global& global, std::span<const BuiltInPart> parts) {
    if (parts.empty() || reported_.contains(global.id())) return;
    check_no_location(global, global.id(), std::nullopt, !parts.front().member && global.held.op() == Op::TypeStruct);
    for (const BuiltInPart& part : parts) {
      if (part.member) check_no_location(global, part.owner, part.member, true);
      const auto [first, is_new] = built_ins_.try_emplace({global.storage, part.built_in}, global.id(), part);
      if (is_new || (first->second.first == global.id() && first->second.second.member == part.member)) continue;
      const auto [earlier, earlier_part] = first->second;
      if (!is_in_array(global.id(), part) && !is_in_array(earlier, earlier_part)) {
        if (is_first(global)) report_repeat(global, part, earlier, earlier_part);
        return;
      }
      if (warned_.insert(global.id()).second) report_repeat(global, part, earlier, earlier_part).tolerate();
      if (is_in_array(earlier, earlier_part)) first->second = {global.id(), part};
    }
  }

  // spirv-val looks for no repeats in an array of blocks, but for those of one built-in.
  bool is_in_array(Id variable, const BuiltInPart& part) const {
    return part.member && part.built_in != spv::BuiltIn::CullPrimitiveEXT &&
           context_.declarations.global(variable)->held.is_array();
  }

  void check_no_location(const Global& global, Id owner, std::optional<uint32_t> member, bool is_tolerated) {
    for (const spv::Decoration kind : {spv::Decoration::Location, spv::Decoration::Component}) {
      if (!model_.has_decoration(owner, kind, member)) continue;
      const Decorate decorate = context_.declarations.decorating(owner, member, kind);
      if (!decorate.inst || !(is_tolerated ? warned_ : reported_).insert(global.id()).second) continue;
      Finding& finding = context_.report(
          built_in_with_location, decorate.decoration(), "{}{} is a built-in, so it has no {}",
          member ? fmt::format("member {} of ", *member) : "", model_.name(owner), text_of(decorate.decoration()));
      finding.fix(removing(decorate));
      if (is_tolerated) finding.tolerate();
    }
  }

  Finding& report_repeat(const Global& global, const BuiltInPart& part, Id first, const BuiltInPart& first_part) const {
    const bool is_input = global.storage == spv::StorageClass::Input;
    Finding& finding = context_.report(built_in_repeated, head_span(global.inst),
                                       "{} and {} are both the {} built-in {} of one entry point",
                                       first == global.id() ? first_part.describe(model_) : model_.name(first),
                                       first == global.id() ? part.describe(model_) : model_.name(global.id()),
                                       global.storage_name(), enumerant_name(part.built_in, model_.grammar()));
    finding.cite(is_input ? "VUID-StandaloneSpirv-OpEntryPoint-09658" : "VUID-StandaloneSpirv-OpEntryPoint-09659");
    if (part.built_in == spv::BuiltIn::CullPrimitiveEXT) finding.cite("VUID-CullPrimitiveEXT-CullPrimitiveEXT-10591");
    return finding.note_definition(first, "declared here");
  }

  // Null if the variable already has a finding.
  Finding* refuse(const DiagnosticCode& code, const Global& global, spv::Decoration kind, const Shader& shader,
                  std::string_view owners) {
    const Decorate decorate = context_.declarations.decorating(global.id(), {}, kind);
    if (!is_first(global)) return nullptr;
    Finding& finding = context_.report(code, decorate.inst ? Span(decorate.decoration()) : head_span(global.inst),
                                       "{} is for {}, but {} is an {} of {}", enumerant_name(kind), owners,
                                       model_.name(global.id()), global.storage_name(), shader.describe(model_));
    if (decorate.inst) finding.fix(removing(decorate));
    return &finding.once_for({Cause::Kind::Decorations, global.id()});
  }

  void check_per_vertex(const Shader& shader, const Global& global) {
    if (!model_.has_decoration(global.id(), spv::Decoration::PerVertexKHR)) return;
    if (shader.stage != stage::fragment || global.storage != spv::StorageClass::Input) {
      constexpr spv::Decoration kind = spv::Decoration::PerVertexKHR;
      Finding* finding = refuse(interface_per_vertex, global, kind, shader, "a fragment shader's inputs");
      // spirv-val does not follow a group to the storage class.
      if (finding && shader.stage == stage::fragment && !context_.declarations.decorating(global.id(), {}, kind).inst)
        finding->tolerate();
    } else if (global.held && !global.held.is_array() && is_first(global)) {
      context_.report(interface_per_vertex_type, head_span(global.inst),
                      "{} has PerVertexKHR, so it is an array with an element for each vertex, but it is {}",
                      model_.name(global.id()), type_in_words(model_, global.held.id()));
    }
  }

  void check_for_meshes(const Shader& shader, const Global& global) {
    if (!context_.facts.declares(spv::Capability::MeshShadingEXT)) return;
    const bool is_mesh = shader.stage == stage::mesh;
    const bool is_output = global.storage == spv::StorageClass::Output;
    if (is_mesh != is_output && model_.has_decoration(global.id(), spv::Decoration::PerPrimitiveEXT)) {
      Finding* finding = refuse(interface_per_primitive, global, spv::Decoration::PerPrimitiveEXT, shader,
                                "a mesh shader's outputs and a fragment shader's inputs");
      if (finding && is_mesh) finding->cite("VUID-PrimitiveId-PrimitiveId-04336");
    } else if (is_mesh && is_output && global.held && !global.held.is_array() &&
               !model_.has_decoration(global.id(), spv::Decoration::BuiltIn) && is_first(global)) {
      context_
          .report(interface_mesh_output, head_span(global.inst),
                  "an output of {} is an array, with an element for each vertex or primitive, but {} is {}",
                  shader.describe(model_), model_.name(global.id()), type_in_words(model_, global.held.id()))
          .may_follow_from({Cause::Kind::TypeOfVariable, global.id()});
    }
  }

  void check_encodings(const Global& global) {
    const Type type = global.held.find(holding::encoded_float);
    const std::optional<spv::FPEncoding> encoding = type.number().value_or(NumberType()).encoding;
    if (!encoding || !is_first(global)) return;
    context_
        .report(interface_small_float, head_span(global.inst),
                "{} is an {}, so it cannot hold {}, which is encoded as {}", model_.name(global.id()),
                global.storage_name(), model_.name(type.id()), enumerant_name(*encoding))
        .cite(encoding == spv::FPEncoding::BFloat16KHR ? "VUID-StandaloneSpirv-OpTypeFloat-10370"
                                                       : "VUID-StandaloneSpirv-OpTypeFloat-10823");
  }

  const DeclarationsContext& context_;
  const Model& model_;
  BuiltInParts parts_{model_};
  std::set<Id> reported_;
  std::set<Id> warned_;
  // These are of one entry point.
  std::set<Id> listed_built_ins_;
  std::map<spv::StorageClass, Id> only_of_storage_;
  std::map<std::pair<spv::StorageClass, spv::BuiltIn>, std::pair<Id, BuiltInPart>> built_ins_;
};

void check_interface_variables(const DeclarationsContext& context) {
  InterfaceVariableCheck check(context);
  if (context.target.is_vulkan() && context.facts.declares(spv::Capability::PhysicalStorageBufferAddresses))
    for (const Global& global : context.declarations.globals) check.check_pointers(global);
  for (const Shader& shader : context.declarations.shaders) check.check(shader);
}

}  // namespace

extern const Topic interface_variables_topic{.module = {check_interface_variables}};

}  // namespace spvflow
