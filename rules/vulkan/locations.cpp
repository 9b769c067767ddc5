#include <set>

#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const Rule vulkan_location{
    "vulkan-location", Severity::Error,
    "An input or output without a Location of its own, or an integer input that is not Flat.",
    "Stages are matched by location and component, and only floats of up to 32 bits can be interpolated.", R"(
; With --target-env vulkan1.2
           OpCapability Shader
           OpMemoryModel Logical GLSL450
           OpEntryPoint Vertex %main "main" %shade
   %void = OpTypeVoid
     %fn = OpTypeFunction %void
  %float = OpTypeFloat 32
 %output = OpTypePointer Output %float
  %shade = OpVariable %output Output
   %main = OpFunction %void None %fn
  %entry = OpLabel
           OpReturn
           OpFunctionEnd)"};

constexpr uint64_t components_a_location = 4;
// Far more than any device has; it bounds the work on a huge array.
constexpr uint64_t most_locations = 4096;

// The components that a scalar, vector, matrix or array of them takes: `count` runs of `length`, each on a new
// location.
struct Footprint {
  uint64_t count = 0;
  uint64_t length = 0;

  uint64_t step() const { return (length + components_a_location - 1) / components_a_location; }
};

class Footprints {
 public:
  // A struct's members are declared above it, so one pass measures them all.
  explicit Footprints(const DeclarationsContext& context) : model_(context.model) {
    for (const Inst inst : context.declarations.section.code) {
      const Type type = inst.op() == Op::TypeStruct ? model_.type(inst.result()) : Type();
      if (!type) continue;
      uint64_t locations = 0;
      for (size_t i = 0; i < type.member_count(); ++i) {
        const Footprint member = of(model_.type(type.member_id(i)));
        locations = std::min(most_locations, locations + member.count * member.step());
      }
      of_structs_[type.id().value] = locations;
    }
  }

  // Empty for what is not known. A struct takes its locations whole.
  Footprint of(Type type) const {
    if (!type.without_arrays()) return {};
    uint64_t count = 1;
    const auto repeat = [&](uint64_t times) {
      count = std::min(most_locations, count * std::min(most_locations, times));
    };
    for (; type.is_array(); type = type.inner())
      repeat(type.op() == Op::TypeArray ? model_.constant(type.length_id()).bits().value_or(1) : 1);
    if (const auto measured = of_structs_.find(type.id().value); measured != of_structs_.end()) {
      repeat(measured->second);
      return {count, components_a_location};
    }
    if (type.op() == Op::TypeMatrix) {
      repeat(type.count());
      type = type.inner();
    }
    const bool is_vector = type.op() == Op::TypeVector;
    const std::optional<NumberType> number = (is_vector ? type.inner() : type).number();
    if (!number) return {};
    return {count,
            std::min<uint64_t>(is_vector ? type.count() : 1, components_a_location) * (number->width == 64 ? 2 : 1)};
  }

 private:
  const Model& model_;
  std::unordered_map<uint32_t, uint64_t> of_structs_;
};

// Several entry points may list one variable, and each fault of it is reported once.
enum class Fault : uint8_t { NoLocation, NotFlat, TwoLocations, Overlap };

class LocationCheck {
 public:
  LocationCheck(const DeclarationsContext& context, const Shader& shader, const Footprints& footprints)
      : context_(context), model_(context.model), shader_(shader), footprints_(footprints) {}

  void run() {
    std::set<Id> seen;
    std::vector<const Global*> unplaced;
    for (const Operand listed : shader_.entry.interface()) {
      const Global* global = context_.declarations.global(listed.id());
      if (!global || !seen.insert(listed.id()).second || !global->is_input_or_output()) continue;
      check_interpolation(*global);
      if (!place(*global)) unplaced.push_back(global);
    }
    for (const Global* global : unplaced) {
      uint64_t& free = first_free_[global->storage];
      const Id held = per_invocation_type(*global).without_arrays().id();
      report_missing(Fault::NoLocation, *global,
                     fmt::format("needs a Location (VUID-StandaloneSpirv-Location-{})",
                                 model_.has_decoration(held, spv::Decoration::Block) ? "04919"
                                 : model_.type(held).op() == Op::TypeStruct          ? "04917"
                                                                                     : "04916"),
                     fmt::format("Location {}", free));
      const Footprint footprint = footprints_.of(per_invocation_type(*global));
      free += std::max<uint64_t>(1, footprint.count * footprint.step());
    }
  }

 private:
  bool has(const Global& global, spv::Decoration kind) const { return model_.has_decoration(global.id(), kind); }

  Finding& report(Fault fault, const Global& global, Span span, const std::string& problem) {
    Finding& finding = context_.report(vulkan_location, span, "the {} variable {} {}", global.storage_name(),
                                       model_.name(global.id()), problem);
    finding.once_for({Cause::Kind::Location, global.id(), static_cast<uint32_t>(fault)});
    return finding.note(shader_.entry.execution_model(), "it is in the interface of this entry point");
  }

  // Null where the declarations may not be all there.
  Finding* report_missing(Fault fault, const Global& global, const std::string& problem,
                          const std::string& decoration) {
    if (!context_.declarations.complete) return nullptr;
    Finding& finding = report(fault, global, head_span(global.inst), problem);
    finding.needs_every_id();
    finding.may_follow_from(Cause(fault == Fault::NotFlat ? spv::Decoration::Flat : spv::Decoration::Location))
        .may_follow_from(Cause(spv::Decoration::BuiltIn));
    if (!decoration.empty()) finding.fix(adding(fmt::format("OpDecorate {} {}", model_.name(global.id()), decoration)));
    return &finding;
  }

  void check_interpolation(const Global& global) {
    const std::optional<NumberType> number =
        (global.held.op() == Op::TypeVector ? global.held.inner() : global.held).number();
    if (shader_.stage != stage::fragment || global.storage != spv::StorageClass::Input || !number ||
        (number->kind == NumberType::Kind::Float && number->width != 64) || has(global, spv::Decoration::Flat))
      return;
    Finding* finding = report_missing(
        Fault::NotFlat, global,
        fmt::format("is {}, which cannot be interpolated, so it needs Flat (VUID-StandaloneSpirv-Flat-04744)",
                    type_in_words(model_, global.held.id())),
        "Flat");
    if (finding) finding->may_follow_from({Cause::Kind::TypeOfVariable, global.id()});
    if (finding && number->kind == NumberType::Kind::Float && global.held.op() == Op::TypeVector) finding->tolerate();
  }

  // Without the array that has an element for each vertex.
  Type per_invocation_type(const Global& global) const {
    const bool is_input = global.storage == spv::StorageClass::Input;
    const bool is_patch = has(global, spv::Decoration::Patch);
    const bool is_arrayed = (shader_.stage == stage::tessellation_control && !is_patch) ||
                            (shader_.stage == stage::tessellation_evaluation && is_input && !is_patch) ||
                            (shader_.stage == stage::geometry && is_input) ||
                            has(global, spv::Decoration::PerVertexKHR);
    return is_arrayed && global.held.is_array() ? global.held.inner() : global.held;
  }

  // False if it lacks a location.
  bool place(const Global& global) {
    const Type type = per_invocation_type(global);
    const Type element = type.without_arrays();
    if (!element || has(global, spv::Decoration::BuiltIn) ||
        std::ranges::count(model_.decorations(element.id()), spv::Decoration::BuiltIn, &Decoration::kind) > 0)
      return true;
    if (const std::optional<uint32_t> location = model_.decoration_value(global.id(), spv::Decoration::Location)) {
      if (std::ranges::count(model_.decorations(type.id()), spv::Decoration::Location, &Decoration::kind) > 0)
        report(Fault::TwoLocations, global, head_span(global.inst),
               fmt::format("has a Location, so the members of {} have none (VUID-StandaloneSpirv-Location-04918)",
                           model_.name(type.id())));
      occupy(global, type, *location, model_.decoration_value(global.id(), spv::Decoration::Component).value_or(0));
      return true;
    }
    if (element.op() != Op::TypeStruct || !model_.has_decoration(element.id(), spv::Decoration::Block)) return false;
    if (std::ranges::count(model_.decorations(element.id()), spv::Decoration::Location, &Decoration::kind) == 0)
      return element.member_count() == 0;
    for (uint32_t i = 0; i < element.member_count(); ++i) {
      const std::optional<uint32_t> location = model_.decoration_value(element.id(), spv::Decoration::Location, i);
      if (!location) {
        report_missing(
            Fault::NoLocation, global,
            fmt::format("has no Location, so member {} of {} needs one (VUID-StandaloneSpirv-Location-04919)", i,
                        model_.name(element.id())),
            "");
        break;
      }
      const Type member = model_.type(element.member_id(i));
      // Of a member's array of vectors that fill a location, spirv-val counts only the first.
      if (member.is_array() && member.inner().op() == Op::TypeVector &&
          footprints_.of(member).length >= components_a_location)
        miscounted_.insert(global.id());
      occupy(global, member, *location,
             model_.decoration_value(element.id(), spv::Decoration::Component, i).value_or(0));
    }
    return true;
  }

  void occupy(const Global& global, Type type, uint64_t location, uint64_t component) {
    // spirv-val does not count the inner dimensions of an array.
    if (type.is_array() && type.inner().is_array()) miscounted_.insert(global.id());
    const Footprint footprint = footprints_.of(type);
    uint64_t& free = first_free_[global.storage];
    free = std::max(free, location + std::max<uint64_t>(1, footprint.count * footprint.step()));
    // Patches, the second source of a blend and each stream have locations of their own.
    auto& owners = owners_[{global.storage, has(global, spv::Decoration::Patch),
                            model_.decoration_value(global.id(), spv::Decoration::Index).value_or(0),
                            model_.decoration_value(global.id(), spv::Decoration::Stream).value_or(0)}];
    for (uint64_t run = 0; run < footprint.count && location + run * footprint.step() < most_locations; ++run)
      for (uint64_t i = 0; i < footprint.length; ++i) {
        const uint64_t slot = (location + run * footprint.step()) * components_a_location + component + i;
        const auto [owner, is_new] = owners.try_emplace(slot, global.id());
        if (is_new) continue;
        const Decorate decorate = context_.declarations.decorating(global.id(), {}, spv::Decoration::Location);
        Finding& finding = report(
            Fault::Overlap, global, decorate.inst ? Span(decorate.inst) : head_span(global.inst),
            fmt::format("takes location {}, component {}, which {} already has (VUID-StandaloneSpirv-OpEntryPoint-{})",
                        slot / components_a_location, slot % components_a_location, model_.name(owner->second),
                        global.storage == spv::StorageClass::Input ? "08721" : "08722"));
        finding.note_definition(owner->second, "declared here");
        if (miscounted_.contains(global.id()) || miscounted_.contains(owner->second)) finding.tolerate();
        return;
      }
  }

  const DeclarationsContext& context_;
  const Model& model_;
  const Shader& shader_;
  const Footprints& footprints_;
  std::map<std::tuple<spv::StorageClass, bool, uint32_t, uint32_t>, std::map<uint64_t, Id>> owners_;
  std::map<spv::StorageClass, uint64_t> first_free_;
  std::set<Id> miscounted_;
};

void check_locations(const DeclarationsContext& context) {
  const auto has_locations = [](const Shader& shader) { return (shader.stage & stage::classic) != 0; };
  if (!context.target.is_vulkan() || std::ranges::none_of(context.declarations.shaders, has_locations)) return;
  const Footprints footprints(context);
  for (const Shader& shader : context.declarations.shaders)
    if (has_locations(shader)) LocationCheck(context, shader, footprints).run();
}

}  // namespace

extern const Topic vulkan_locations_topic{.rules = {&vulkan_location}, .module = {check_locations}};

}  // namespace spvflow
