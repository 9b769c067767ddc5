// Holds the inputs of a stage against the outputs of the stage before, component by component.

#include "analysis/base/spelling.h"
#include "analysis/vulkan/device.h"
#include "rules/core/left_unchecked.h"
#include "rules/core/type_words.h"
#include "rules/pipeline/stage.h"

namespace spvflow {
namespace {

const DiagnosticCode input_without_output{rule::stage_mismatch, "no-output", "VUID-RuntimeSpirv-OpEntryPoint-08743"};
const DiagnosticCode input_wider_than_output{rule::stage_mismatch, "fewer-components",
                                             "VUID-RuntimeSpirv-OpEntryPoint-08743"};
const DiagnosticCode input_of_other_type{rule::stage_mismatch, "type", "VUID-RuntimeSpirv-OpEntryPoint-07754"};
const DiagnosticCode input_decorated_otherwise{rule::stage_mismatch, "decoration",
                                               "VUID-RuntimeSpirv-OpVariable-08746"};
const DiagnosticCode input_never_stored{rule::stage_mismatch, "never-stored"};
const DiagnosticCode built_in_blocks_differ{rule::stage_mismatch, "built-in-block",
                                            "VUID-RuntimeSpirv-OpVariable-08746"};
const DiagnosticCode primitive_id_not_passed{rule::stage_mismatch, "primitive-id"};
const DiagnosticCode input_narrower_than_output{rule::unsupported_by_device, "longer-output",
                                                "VUID-RuntimeSpirv-maintenance4-06817"};
const DiagnosticCode interface_without_place{rule::left_unchecked, "interface"};

using vulkan::Port;

// The port that has each component of an interface.
class PortMap {
 public:
  explicit PortMap(const vulkan::Interface& interface) {
    for (const Port& port : interface.ports)
      for (uint64_t i = 0; i < port.length; ++i) ports_.try_emplace({port.is_patch, port.first + i}, &port);
  }

  // Patches have locations of their own, but a port of the other kind may be what was meant. Null if there is none.
  const Port* facing(const Port& port, uint64_t component) const {
    for (const bool is_patch : {port.is_patch, !port.is_patch})
      if (const auto found = ports_.find({is_patch, component}); found != ports_.end()) return found->second;
    return nullptr;
  }

 private:
  std::map<std::pair<bool, uint64_t>, const Port*> ports_;
};

// "location 2", or "location 2, component 1".
std::string slot_in_words(uint64_t component) {
  const uint64_t within = component % vulkan::components_a_location;
  return fmt::format("location {}{}", component / vulkan::components_a_location,
                     within == 0 ? "" : fmt::format(", component {}", within));
}

class InputCheck {
 public:
  InputCheck(const ModuleContext& context, const PipelineStage& previous, const PipelineStage& next)
      : context_(context),
        previous_(previous),
        next_(next),
        outputs_(interface_of(*previous.reflection, *previous.shader, spv::StorageClass::Output)),
        inputs_(interface_of(*next.reflection, *next.shader, spv::StorageClass::Input)),
        map_(outputs_) {}

  void run() {
    std::set<Id> faulty;  // one finding a variable, since a fault in a block moves all that follows
    for (const Port& input : inputs_.ports)
      if (!faulty.contains(input.part.variable->id()) && !check(input)) faulty.insert(input.part.variable->id());
    report_unplaced();
    if (!outputs_.is_whole || !inputs_.is_whole) return;
    if (next_.shader->stage == stage::fragment) {
      check_primitive_id();
    } else {
      check_built_in_blocks();
    }
  }

 private:
  Finding& report(const DiagnosticCode& code, const vulkan::Part& input, std::string_view problem) const {
    const bool is_certain = std::max(outputs_.certainty, inputs_.certainty) == vulkan::Certainty::Fixed;
    Finding& finding = context_.report(code, head_span(input.variable->inst), "the input {} {}{}", next_.name_of(input),
                                       problem, is_certain ? "" : ", unless an array is specialized");
    if (!is_certain) finding.severity = Severity::Warning;
    finding.needs_every_id().presumes_vulkan = true;
    return finding;
  }

  Finding& report(const DiagnosticCode& code, const Port& input, const Port& output, std::string_view problem) const {
    Finding& finding = report(code, input.part, problem);
    previous_.note(finding, head_span(output.part.variable->inst),
                   fmt::format("the output {} is {}, at {}", previous_.name_of(output.part),
                               type_in_words(previous_.model(), output.type.id()), slot_in_words(output.first)));
    return finding;
  }

  // False if it reported something.
  bool check(const Port& input) const {
    const Port* output = nullptr;
    for (uint64_t component = input.first; component < input.first + input.length; ++component) {
      const Port* facing = map_.facing(input, component);
      if (!facing) {
        if (outputs_.is_whole) report_missing(input, output, component);
        return !outputs_.is_whole;
      }
      if (std::exchange(output, facing) != facing && !check_pair(input, *output)) return false;
    }
    return true;
  }

  // `partial` has the components before this one, if there are any.
  void report_missing(const Port& input, const Port* partial, uint64_t component) const {
    if (partial) {
      report(input_wider_than_output, input, *partial,
             fmt::format("is {}, but the {} stage writes nothing at {}", type_in_words(next_.model(), input.type.id()),
                         previous_.name(), slot_in_words(component)));
      return;
    }
    const std::string problem =
        fmt::format("takes {}, where the {} stage has no output", slot_in_words(component), previous_.name());
    const std::string name = next_.name_of(input.part);
    const auto namesake =
        std::ranges::find(outputs_.ports, name, [&](const Port& port) { return previous_.name_of(port.part); });
    if (namesake != outputs_.ports.end()) {
      report(input_without_output, input, *namesake, problem);
    } else {
      previous_.note(report(input_without_output, input.part, problem), previous_.shader->entry.execution_model(),
                     taken_locations());
    }
  }

  std::string taken_locations() const {
    constexpr size_t most_listed = 12;
    std::set<uint64_t> locations;
    for (const Port& port : outputs_.ports)
      for (uint64_t at = port.location(); at < port.end_location(); ++at) locations.insert(at);
    std::vector<std::string> numbers;
    for (const uint64_t location : locations) numbers.push_back(fmt::to_string(location));
    return numbers.empty() ? "this stage has no output with a location"
                           : fmt::format("this stage has outputs at location{} {}", numbers.size() == 1 ? "" : "s",
                                         abridged_list(numbers, most_listed));
  }

  bool check_pair(const Port& input, const Port& output) const {
    const auto differ_in = [&](bool Port::* has, std::string_view decoration) {
      if (input.*has != output.*has)
        report(input_decorated_otherwise, input, output,
               fmt::format("{} {}, but the output at its location {}", input.*has ? "is" : "is not", decoration,
                           output.*has ? "is" : "is not"));
      return input.*has != output.*has;
    };
    if (differ_in(&Port::is_patch, "Patch") || differ_in(&Port::is_per_primitive, "PerPrimitiveEXT")) return false;
    if (input.number != output.number) {
      const auto component = [](const PipelineStage& in, const Port& port) {
        return type_in_words(in.model(), port.type.info().component);
      };
      Finding& finding = report(input_of_other_type, input, output,
                                fmt::format("takes {} at {}, but the {} stage writes {}", component(next_, input),
                                            slot_in_words(std::max(input.first, output.first)), previous_.name(),
                                            component(previous_, output)));
      // The same bits arrive, and the validation layers accept it.
      if (input.number.width == output.number.width && input.type.info().scalar != scalar::floats &&
          output.type.info().scalar != scalar::floats)
        finding.severity = Severity::Warning;
      return false;
    }
    return check_longer_output(input, output) && check_stored(input, output);
  }

  bool check_longer_output(const Port& input, const Port& output) const {
    const vulkan::Device* device = context_.asked.device.get();
    if (!device || device->has(vulkan::Member::maintenance4) || input.type.op() != Op::TypeVector ||
        input.first != output.first || input.length >= output.length)
      return true;
    report(input_narrower_than_output, input, output,
           fmt::format("is shorter than its output; that needs {}, which the device lacks",
                       in_words(std::array{feature(vulkan::Member::maintenance4)})));
    return false;
  }

  bool check_stored(const Port& input, const Port& output) const {
    const Global& variable = *output.part.variable;
    if (!next_.shader->uses(input.part.variable->id()) || previous_.shader->uses(variable.id()) ||
        variable.storage != spv::StorageClass::Output || Variable{variable.inst}.initializer() ||
        !previous_.reflection->declarations.unfinished.empty())
      return true;
    report(input_never_stored, input, output,
           fmt::format("has no value: the {} stage declares its output, but never stores to it", previous_.name()))
        .severity = Severity::Warning;
    return false;
  }

  void report_unplaced() const {
    for (const Global* input : inputs_.unplaced)
      context_
          .report(interface_without_place, head_span(input->inst),
                  "the locations of the input {} are not known, so it is not matched", next_.model().name(input->id()))
          .needs_every_id();
    if (outputs_.unplaced.empty() || inputs_.ports.empty()) return;
    const Global& output = *outputs_.unplaced.front();
    previous_.note(context_.report(interface_without_place, next_.shader->entry.execution_model(),
                                   "the locations of the output {} are not known, so an input here may have no output",
                                   previous_.model().name(output.id())),
                   head_span(output.inst), "declared here");
  }

  void check_primitive_id() const {
    const auto find = [](const vulkan::Interface& interface) {
      return std::ranges::find(interface.built_ins, spv::BuiltIn::PrimitiveId, &vulkan::BuiltInPort::built_in);
    };
    const auto input = find(inputs_);
    if ((previous_.shader->stage & (stage::geometry | stage::meshes)) == 0 || input == inputs_.built_ins.end() ||
        !next_.shader->uses(input->part.variable->id()) || find(outputs_) != outputs_.built_ins.end() ||
        previous_.model().facts().declares(spv::Capability::GeometryShaderPassthroughNV))
      return;
    Finding& finding = report(primitive_id_not_passed, input->part,
                              fmt::format("is the PrimitiveId, which a {} stage must pass on", previous_.name()));
    previous_.note(finding, previous_.shader->entry.execution_model(), "this stage has no such output");
    finding.cite(previous_.shader->stage == stage::geometry ? "VUID-VkGraphicsPipelineCreateInfo-pStages-00740"
                                                            : "VUID-VkGraphicsPipelineCreateInfo-PrimitiveId-06264");
  }

  void check_built_in_blocks() const {
    const auto block_of = [](const vulkan::Interface& interface) {
      std::pair<const Global*, std::vector<std::string_view>> block;
      for (const vulkan::BuiltInPort& port : interface.built_ins)
        if (port.part.block && (!block.first || block.first == port.part.variable)) {
          block.first = port.part.variable;
          block.second.push_back(enumerant_name(port.built_in));
        }
      return block;
    };
    const auto [input, taken] = block_of(inputs_);
    const auto [output, given] = block_of(outputs_);
    if (!input || !output || taken == given) return;
    previous_.note(report(built_in_blocks_differ, {input},
                          fmt::format("is a block of {}, but the {} stage's block has other members",
                                      fmt::join(taken, ", "), previous_.name())),
                   head_span(output->inst), fmt::format("this block has {}", fmt::join(given, ", ")));
  }

  const ModuleContext& context_;
  const PipelineStage& previous_;
  const PipelineStage& next_;
  const vulkan::Interface outputs_;
  const vulkan::Interface inputs_;
  const PortMap map_;
};

}  // namespace

void check_stage_inputs(const ModuleContext& context, const PipelineStage& previous, const PipelineStage& next) {
  InputCheck(context, previous, next).run();
}

void note_output_uses(const PipelineStage& previous, const PipelineStage* next, OutputUses& uses) {
  const vulkan::Interface outputs = interface_of(*previous.reflection, *previous.shader, spv::StorageClass::Output);
  const vulkan::Interface inputs = next ? interface_of(*next->reflection, *next->shader, spv::StorageClass::Input)
                                        : vulkan::Interface{.is_whole = false};
  const PortMap map(inputs);
  for (const Port& output : outputs.ports) {
    // Transform feedback captures an output that has an Offset.
    bool is_taken = !inputs.is_whole || output.part.variable->storage != spv::StorageClass::Output ||
                    has_decoration(previous.model(), output.part, spv::Decoration::Offset);
    for (uint64_t i = 0; i < output.length; ++i) is_taken = is_taken || map.facing(output, output.first + i) != nullptr;
    if (is_taken) {
      uses.taken.insert(output.part.variable->id());
    } else if (next) {
      uses.ignored.try_emplace(output.part.variable->id(), next->name());
    }
  }
}

void report_unread_outputs(const ModuleContext& context, const OutputUses& uses) {
  if (!context.is_on(rule::unread_output)) return;
  for (const auto& [output, next] : uses.ignored)
    if (!uses.taken.contains(output))
      context.report(rule::unread_output, head_span(context.module.definition(output).inst()),
                     "the {} stage has no input for the output {}", next, context.module.ids().name(output));
}

}  // namespace spvflow
