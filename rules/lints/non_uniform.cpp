// Descriptors that differ between invocations, where the access does not say so.

#include <set>

#include "analysis/flow/divergence/explanation.h"
#include "analysis/flow/divergence/storage.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/lints/concerns.h"

namespace spvflow {
namespace {

const Rule missing_non_uniform{
    "missing-non-uniform", Severity::Warning,
    "A descriptor that is chosen by a value that differs between invocations, where the access lacks NonUniform.",
    "A device may then use one invocation's descriptor for its whole subgroup; spirv-val lets it through. Vulkan wants the "
    "decoration on the very operand that the access takes, such as the sampled image or the pointer, and not only on the "
    "index. It is only a hint where the index may well be the same for all, or differs only between subgroups.",
    R"(
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %main "main" %material %skins
            OpExecutionMode %main OriginUpperLeft
            OpDecorate %material Location 0
            OpDecorate %material Flat
    %void = OpTypeVoid
      %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
   %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %vec4 = OpTypeVector %float 4
      %uv = OpConstantNull %vec2
   %count = OpConstant %uint 16
   %image = OpTypeImage %float 2D 0 0 0 1 Unknown
 %texture = OpTypeSampledImage %image
%textures = OpTypeArray %texture %count
   %input = OpTypePointer Input %uint
     %all = OpTypePointer UniformConstant %textures
     %one = OpTypePointer UniformConstant %texture
%material = OpVariable %input Input
   %skins = OpVariable %all UniformConstant
    %main = OpFunction %void None %fn
   %entry = OpLabel
   %which = OpLoad %uint %material
      %at = OpAccessChain %one %skins %which
    %skin = OpLoad %texture %at
   %texel = OpImageSampleImplicitLod %vec4 %skin %uv
            OpReturn
            OpFunctionEnd)"};

const DiagnosticCode descriptor_differs{missing_non_uniform, "in-subgroup", "VUID-RuntimeSpirv-subgroupSize-10149"};
const DiagnosticCode descriptor_by_subgroup{missing_non_uniform, "between-subgroups", "VUID-RuntimeSpirv-None-10148"};

constexpr Demand::Kind chosen_descriptor{"that the choice of its descriptors is followed"};

void note_descriptor_index(const Context& context, Inst chain) {
  const Type base = context.model.type_of(AccessChain{chain}.base().id());
  const uint32_t dimensions = divergence::descriptor_dimensions_of(base);
  // An array within a buffer holds no blocks.
  if (dimensions == 0 || !base.inner().holds(holding::opaque | holding::block)) return;
  for (const Operand index : operands_from(chain, 2) | std::views::take(dimensions))
    if (!context.model.constant(index.id())) return context.demand({&chosen_descriptor, Op::AccessChain});
}

// The instructions of one function by which a resource comes from its variables to an operand.
struct ResourceRoute {
  ResourceRoute(const Model& model, Id operand) {
    constexpr size_t longest = 16;
    ids.push_back(operand);
    for (size_t i = 0; i < ids.size() && ids.size() < longest; ++i) {
      const Inst inst = model.definition(ids[i]).inst();
      if (!inst || !inst.sound() ||
          !(divergence::is_access_chain(inst.op()) ||
            is_one_of(inst.op(), Op::Load, Op::CopyObject, Op::Image, Op::SampledImage, Op::ImageTexelPointer)))
        continue;
      if (divergence::is_access_chain(inst.op()) && model.type_of(inst.id(1)).inner().is_array() &&
          model.type_of(inst.id(1)).inner().holds(holding::opaque | holding::block))
        indices.push_back(inst.id(2));
      for (const Id from : {inst.id(1), inst.op() == Op::SampledImage ? inst.id(2) : Id()})
        if (from && std::ranges::count(ids, from) == 0) ids.push_back(from);
    }
  }

  std::vector<Id> ids;      // from the operand back
  std::vector<Id> indices;  // that choose a descriptor
};

// Whether the two are one value, or loads of one variable, as unoptimised code has it.
bool is_same_index(const Model& model, Id a, Id b) {
  const auto origin = [&](Id id) {
    Inst inst = model.definition(id).inst();
    if (inst && is_one_of(inst.op(), Op::CopyObject, Op::Bitcast)) inst = model.definition(id = inst.id(1)).inst();
    return inst && inst.op() == Op::Load ? Load{inst}.pointer().id() : id;
  };
  return origin(a) == origin(b);
}

// Whether a branch above lets through only invocations that agree on the index, as in a loop that serves one descriptor
// in each round.
bool is_scalarized(const Function& function, Divergence& divergence, Operand operand) {
  const Model& model = function.model();
  const Flow& flow = function.flow();
  const ResourceRoute route(model, operand.id());
  const auto is_shared = [&](Id id) {
    const std::optional<divergence::Subject> value = divergence.value(function.section(), id);
    return !value || !divergence.differs(*value, {divergence::Scope::Subgroup, divergence::Evidence::Possible});
  };
  constexpr int farthest = 32;
  BlockId block = function.block_of(operand.inst);
  for (int step = 0; step < farthest && block && flow.dominators().parent(block);
       ++step, block = flow.dominators().parent(block)) {
    const BlockId above = flow.dominators().parent(block);
    if (flow.node(above).exit != Exit::Conditional || flow.predecessors(block).size() != 1) continue;
    const Inst test = model.definition(function.terminator(above).subject().id()).inst();
    const bool holds = flow.targets(above)[0] == block;
    if (test && holds && test.op() == Op::GroupNonUniformElect) return true;
    if (!test || test.op() != (holds ? Op::IEqual : Op::INotEqual)) continue;
    const auto is_compared = [&](Id index) {
      return is_same_index(model, index, test.id(1)) || is_same_index(model, index, test.id(2));
    };
    if (std::ranges::any_of(route.indices, is_compared) && (is_shared(test.id(1)) || is_shared(test.id(2))))
      return true;
  }
  return false;
}

// What lets an array of such descriptors be indexed so. None for an acceleration structure, which needs nothing.
std::optional<spv::Capability> indexing_capability(const Model& model, Type type) {
  using enum spv::Capability;
  if (type.is_pointer() && type.storage_class() == spv::StorageClass::StorageBuffer)
    return StorageBufferArrayNonUniformIndexing;
  if (type.is_pointer() && type.storage_class() == spv::StorageClass::Uniform)
    return model.has_decoration(type.inner().without_arrays().id(), spv::Decoration::BufferBlock)
               ? StorageBufferArrayNonUniformIndexing
               : UniformBufferArrayNonUniformIndexing;
  if (type.is_pointer()) type = type.inner().without_arrays();
  if (type.op() == Op::TypeSampler) return SampledImageArrayNonUniformIndexing;
  if (type.op() == Op::TypeSampledImage) type = type.inner();
  if (type.op() != Op::TypeImage) return std::nullopt;
  const bool is_storage = type.image().sampled == Image::for_storage;
  if (type.image().dimension == spv::Dim::SubpassData) return InputAttachmentArrayNonUniformIndexing;
  if (type.image().dimension == spv::Dim::Buffer)
    return is_storage ? StorageTexelBufferArrayNonUniformIndexing : UniformTexelBufferArrayNonUniformIndexing;
  return is_storage ? StorageImageArrayNonUniformIndexing : SampledImageArrayNonUniformIndexing;
}

// It is unsafe because the device must have the feature that the capability stands for.
void offer_non_uniform(Fixer& fixer, Operand operand) {
  const Model& model = fixer.function().model();
  const Facts& facts = model.facts();
  const ResourceRoute route(model, operand.id());
  // Each id that rests on an index gets the decoration, since drivers look for it in different places.
  std::vector<Id> decorated;
  std::set<spv::Capability> capabilities{spv::Capability::ShaderNonUniform};
  for (const Id id : route.ids) {
    const ResourceRoute own(model, id);
    const bool is_chosen = std::ranges::any_of(own.indices, [&](Id index) { return !model.constant(index); });
    if (id != operand.id() && !is_chosen) continue;
    if (!model.has_decoration(id, spv::Decoration::NonUniform)) decorated.push_back(id);
    const bool is_last =
        std::ranges::count(own.ids, Op::SampledImage, [&](Id step) { return model.definition(step).op(); }) == 0;
    if (const auto needed =
            is_last || route.indices.empty() ? indexing_capability(model, model.type_of(own.ids.back())) : std::nullopt)
      capabilities.insert(*needed);
  }
  Patch& patch = fixer.offer(fmt::format("Decorate {} with NonUniform", model.name(operand.id())), Safety::Unsafe);
  for (const spv::Capability capability : capabilities)
    if (!facts.declares(capability)) add_declaration(patch, fmt::format("OpCapability {}", enumerant_name(capability)));
  constexpr MinorVersion first_with_indexing = 5;
  if (facts.version < first_with_indexing && !facts.extends(Extension::SPV_EXT_descriptor_indexing))
    add_declaration(patch, "OpExtension \"SPV_EXT_descriptor_indexing\"");
  for (const Id id : decorated | std::views::reverse)
    add_declaration(patch, fmt::format("OpDecorate {} NonUniform", model.name(id)));
}

// The author has made the index the same within each subgroup, which is what Vulkan asks.
bool is_made_uniform(const divergence::Fact* fact) {
  return fact && fact->kind == divergence::FactKind::Value && fact->inst &&
         (name_of(fact->inst).starts_with("OpGroup") || name_of(fact->inst).starts_with("OpSubgroup"));
}

// `in_hand` keeps the function of the last resource that differed.
void check_resource(const ModuleContext& context, Divergence& divergence, Operand operand,
                    divergence::Subject descriptor, std::optional<Function>& in_hand) {
  using divergence::Evidence;
  using divergence::Scope;
  constexpr std::array<divergence::Question, 3> best_first{{{Scope::Subgroup, Evidence::Certain},
                                                            {Scope::Subgroup, Evidence::Possible},
                                                            {Scope::Workgroup, Evidence::Certain}}};
  const auto question =
      std::ranges::find_if(best_first, [&](divergence::Question one) { return divergence.differs(descriptor, one); });
  if (question == best_first.end()) return;
  const Function& function = in_hand && &in_hand->section() == descriptor.section
                                 ? *in_hand
                                 : in_hand.emplace(context.module, *descriptor.section);
  if (is_scalarized(function, divergence, operand)) return;
  const std::vector<const divergence::Fact*> chain = divergence.chain(descriptor, *question);
  const bool is_declared = chain.back()->source.reason == divergence::Reason::Decorated;
  const bool is_in_subgroup = question->scope == Scope::Subgroup;
  if (!is_in_subgroup && std::ranges::any_of(chain, is_made_uniform)) return;
  const bool is_certain = question->evidence == Evidence::Certain;
  const bool is_hint = !is_in_subgroup || (!is_certain && !is_declared);
  if (is_hint && !context.shows_hints_of(missing_non_uniform)) return;
  Finding& finding =
      context.report(is_in_subgroup ? descriptor_differs : descriptor_by_subgroup, operand,
                     "{} is not decorated NonUniform, but its descriptor {} between {}: that depends on {}",
                     function.name(operand.id()), is_certain ? "differs" : "may differ",
                     is_in_subgroup ? "invocations" : "subgroups, which matters if they have one invocation",
                     describe_source(context.module, chain));
  if (is_hint) finding.severity = Severity::Hint;
  const std::vector<Id> route = ResourceRoute(function.model(), operand.id()).ids;
  if (const auto marked = std::ranges::find_if(
          route, [&](Id id) { return function.model().has_decoration(id, spv::Decoration::NonUniform); });
      marked != route.end())
    finding.note_definition(*marked,
                            fmt::format("{} has the decoration, but does not pass it on", function.name(*marked)));
  for (divergence::Step& step : describe_steps(context.module, chain, Finding::most_notes - finding.notes.size()))
    finding.note(step.span, std::move(step.text));
  finding.fix([operand](Fixer& fixer) { offer_non_uniform(fixer, operand); });
}

void check_non_uniform_descriptors(const ModuleContext& context) {
  // With descriptor heaps every access may differ, and bindless textures are plain values.
  const Facts& facts = context.module.facts();
  const Concern chooses_descriptor = [](const Module& /*module*/, const Summary& summary) {
    return std::ranges::count(summary.demands, &chosen_descriptor, &Demand::kind) > 0;
  };
  if (!facts.shader || facts.fidelity != Fidelity::Exact || facts.bindless_textures ||
      facts.declares(spv::Capability::DescriptorHeapEXT) || !any_function(context, chooses_descriptor))
    return;
  Divergence& divergence = context.flows().divergence(context.module);
  report_untraced_functions(context, divergence);
  std::set<Id> reported;
  std::optional<Function> in_hand;
  for (const auto& [operand, descriptor] : divergence.undecorated_resources())
    if (reported.insert(operand.id()).second) check_resource(context, divergence, operand, descriptor, in_hand);
}

}  // namespace

extern const Topic non_uniform_topic{
    .rules = {&missing_non_uniform},
    .instruction = {on({Op::AccessChain, Op::InBoundsAccessChain}, note_descriptor_index)},
    .module = {check_non_uniform_descriptors},
    .leaves_demands = true};

}  // namespace spvflow
