// What an entry point's inputs and outputs need of a device.

#include "analysis/base/spelling.h"
#include "analysis/vulkan/interface.h"
#include "analysis/vulkan/need_list.h"
#include "analysis/vulkan/resources.h"

namespace spvflow::vulkan {
namespace {

struct LocationLimit {
  Stages stages;
  spv::StorageClass storage;
  Member member;
  uint64_t per_location = components_a_location;
};

constexpr auto location_limits = [] {
  using enum Member;
  constexpr spv::StorageClass input = spv::StorageClass::Input;
  constexpr spv::StorageClass output = spv::StorageClass::Output;
  return std::to_array<LocationLimit>({
      {stage::vertex, input, maxVertexInputAttributes, 1},
      {stage::vertex, output, maxVertexOutputComponents},
      {stage::tessellation_control, input, maxTessellationControlPerVertexInputComponents},
      {stage::tessellation_control, output, maxTessellationControlPerVertexOutputComponents},
      {stage::tessellation_evaluation, input, maxTessellationEvaluationInputComponents},
      {stage::tessellation_evaluation, output, maxTessellationEvaluationOutputComponents},
      {stage::geometry, input, maxGeometryInputComponents},
      {stage::geometry, output, maxGeometryOutputComponents},
      {stage::fragment, input, maxFragmentInputComponents},
      {stage::fragment, output, maxFragmentOutputAttachments, 1},
      {stage::mesh, output, maxMeshOutputComponents},
      {stage::mesh_nv, output, maxFragmentInputComponents},
  });
}();

void add_location_need(NeedList& list, const Interface& interface, const LocationLimit& row) {
  for (const Global* unplaced : interface.unplaced) list.add_gap({unplaced->inst}, "the locations that this takes");
  if (interface.ports.empty()) return;
  const Port& last =
      *std::ranges::max_element(interface.ports, {}, [](const Port& port) { return port.first + port.length; });
  Amount taken{last.end_location(), interface.certainty};
  uint64_t of_built_ins = 0;
  if (row.per_location > 1) {
    // Between stages the limit is on components, and the built-ins count against it too.
    // A mesh shader's have their own limit.
    for (const BuiltInPort& port : interface.built_ins)
      if ((row.stages & stage::meshes) == 0) of_built_ins += list.reflection.size_of(port.type).packed.value / 4;
    taken.value = std::max(last.end_location() * row.per_location, last.first + last.length + of_built_ins);
  }
  list.add_limit(
      {last.part.variable->inst},
      fmt::format(
          "an {} at location {}{}", row.storage == spv::StorageClass::Input ? "input" : "output",
          last.end_location() - 1,
          of_built_ins == 0 ? "" : fmt::format(" (beside {} of built-ins)", counted(of_built_ins, "component"))),
      taken, {row.member, "VUID-RuntimeSpirv-Location-06272"});
}

void add_built_in_needs(NeedList& list, const Interface& interface) {
  std::vector<Amount> distances;
  const Global* last = nullptr;
  for (const auto& [part, built_in, type] : interface.built_ins) {
    if (type.op() != Op::TypeArray) continue;
    const Amount length = list.reflection.length_of(type);
    const auto add = [&, variable = part.variable, kind = built_in](const Bound& bound) {
      list.add_limit({variable->inst},
                     fmt::format("a {} of {}", enumerant_name(kind), counted(length.value, "element")), length, bound);
    };
    if (built_in == spv::BuiltIn::SampleMask)
      add({Member::maxSampleMaskWords, "VUID-VkPipelineShaderStageCreateInfo-maxSampleMaskWords-00711"});
    // Compilers declare these two whether or not the shader uses them, and then leave out the capability.
    const Facts& facts = list.model.facts();
    if (built_in == spv::BuiltIn::ClipDistance && facts.declares(spv::Capability::ClipDistance)) {
      add({Member::maxClipDistances, "VUID-VkPipelineShaderStageCreateInfo-maxClipDistances-00708"});
    } else if (built_in == spv::BuiltIn::CullDistance && facts.declares(spv::Capability::CullDistance)) {
      add({Member::maxCullDistances, "VUID-VkPipelineShaderStageCreateInfo-maxCullDistances-00709"});
    } else {
      continue;
    }
    distances.push_back(length);
    last = part.variable;
  }
  if (distances.size() != 2) return;
  const Amount both = distances[0] + distances[1];
  list.add_limit({last->inst}, fmt::format("a total of {} clip and cull distances", both.value), both,
                 {Member::maxCombinedClipAndCullDistances,
                  "VUID-VkPipelineShaderStageCreateInfo-maxCombinedClipAndCullDistances-00710"});
}

uint64_t locations_among(const Interface& interface, bool (*is_counted)(const Port&)) {
  std::set<uint64_t> locations;
  for (const Port& port : interface.ports)
    for (uint64_t at = port.location(); is_counted(port) && at < port.end_location(); ++at) locations.insert(at);
  return locations.size();
}

void add_fragment_output_need(NeedList& list, const Shader& shader, const Interface& outputs) {
  std::set<std::pair<uint32_t, uint32_t>> written;
  for (const Resource& resource : resources_of(list.reflection, shader))
    if (resource.is_writable) written.emplace(resource.set, resource.binding);
  if (written.empty()) return;
  const Amount count{written.size() + locations_among(outputs, [](const Port&) { return true; }), outputs.certainty};
  list.add_limit(token_of(shader.entry.execution_model()),
                 fmt::format("a total of {} attachments and writable buffers and images", count.value), count,
                 {Member::maxFragmentCombinedOutputResources, "VUID-RuntimeSpirv-Location-06428"});
}

// Of the built-ins only Position is counted, since compilers declare others that the shader never writes.
void add_mesh_output_needs(NeedList& list, const Shader& shader, const Interface& outputs) {
  constexpr uint64_t location_bytes = 16;
  const auto bytes = [&](uint64_t locations, spv::ExecutionMode mode, Member granularity) {
    const Inst given = find_mode(shader, mode).inst;
    const Amount count{given ? given.number(2).value_or(0) : 0};
    return Amount{locations * location_bytes, outputs.certainty} *
           count.rounded_up(static_cast<uint64_t>(list.device.number(granularity)));
  };
  const uint64_t position = std::ranges::count(outputs.built_ins, spv::BuiltIn::Position, &BuiltInPort::built_in);
  const Amount total =
      bytes(position + locations_among(outputs, [](const Port& port) { return !port.is_per_primitive; }),
            spv::ExecutionMode::OutputVertices, Member::meshOutputPerVertexGranularity) +
      bytes(locations_among(outputs, [](const Port& port) { return port.is_per_primitive; }),
            spv::ExecutionMode::OutputPrimitivesEXT, Member::meshOutputPerPrimitiveGranularity);
  const Token place = token_of(shader.entry.execution_model());
  list.add_limit(place, fmt::format("an output of {} bytes", total.value), total,
                 {Member::maxMeshOutputMemorySize, "VUID-RuntimeSpirv-maxMeshOutputMemorySize-08756"});
  if (const Memory payload = memory_of(list.reflection, shader, spv::StorageClass::TaskPayloadWorkgroupEXT);
      payload.largest)
    list.add_limit(
        place, fmt::format("a total of {} bytes of payload and output", (total + payload.packed).value),
        total + payload.packed,
        {Member::maxMeshPayloadAndOutputMemorySize, "VUID-RuntimeSpirv-maxMeshPayloadAndOutputMemorySize-08757"});
}

void add_transform_feedback_needs(NeedList& list, const Shader& shader, const Interface& outputs) {
  const Model& model = list.model;
  std::map<uint32_t, std::map<uint32_t, Amount>> ends;  // by stream and buffer
  std::set<std::pair<Id, uint32_t>> seen;
  const auto add = [&](const Part& part) {
    const auto value = [&](spv::Decoration kind) {
      const std::optional<uint32_t> own =
          part.block ? model.decoration_value(part.block, kind, part.member) : std::nullopt;
      return own ? own : model.decoration_value(part.variable->id(), kind);
    };
    const std::optional<uint32_t> buffer = value(spv::Decoration::XfbBuffer);
    const std::optional<uint32_t> offset = value(spv::Decoration::Offset);
    if (!buffer || !offset || !seen.insert(part.key()).second) return;
    const Type type = part.block ? model.type(model.type(part.block).member_id(part.member)) : part.variable->held;
    const Amount end = Amount{*offset} + list.reflection.size_of(type).packed;
    list.add_limit({part.variable->inst}, fmt::format("a captured output that ends at byte {}", end.value), end,
                   {Member::maxTransformFeedbackBufferDataSize, "VUID-RuntimeSpirv-Offset-06308"});
    Amount& greatest = ends[value(spv::Decoration::Stream).value_or(0)][*buffer];
    greatest = greatest.or_greater(end);
  };
  for (const Port& port : outputs.ports) add(port.part);
  for (const BuiltInPort& port : outputs.built_ins) add(port.part);
  for (const auto& [stream, buffers] : ends) {
    Amount total;
    for (const auto& [buffer, end] : buffers) total = total + end;
    list.add_limit(token_of(shader.entry.execution_model()),
                   fmt::format("a total of {} bytes in stream {}", total.value, stream), total,
                   {Member::maxTransformFeedbackStreamDataSize, "VUID-RuntimeSpirv-XfbBuffer-06309"});
  }
}

}  // namespace

void add_interface_needs(NeedList& list, const Shader& shader) {
  for (const LocationLimit& row : location_limits) {
    if (row.stages != shader.stage) continue;
    const Interface interface = interface_of(list.reflection, shader, row.storage);
    add_location_need(list, interface, row);
    add_built_in_needs(list, interface);
    if (row.storage != spv::StorageClass::Output) continue;
    if (shader.stage == stage::fragment) add_fragment_output_need(list, shader, interface);
    if (shader.stage == stage::mesh) add_mesh_output_needs(list, shader, interface);
    add_transform_feedback_needs(list, shader, interface);
  }
}

}  // namespace spvflow::vulkan
