#include <set>

#include "analysis/base/small_set.h"
#include "analysis/vulkan/footprints.h"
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

const DiagnosticCode location_missing{vulkan_location, "missing"};
const DiagnosticCode location_of_member_missing{vulkan_location, "member-missing",
                                                "VUID-StandaloneSpirv-Location-04919"};
const DiagnosticCode location_not_flat{vulkan_location, "not-flat", "VUID-StandaloneSpirv-Flat-04744"};
const DiagnosticCode location_given_twice{vulkan_location, "variable-and-members",
                                          "VUID-StandaloneSpirv-Location-04918"};
const DiagnosticCode location_overlap{vulkan_location, "overlap"};
const DiagnosticCode location_with_index{vulkan_location, "index"};
const DiagnosticCode location_of_opaque{vulkan_location, "opaque-type"};

using vulkan::components_a_location;
using vulkan::Footprint;
using vulkan::Footprints;
using vulkan::has_decoration_anywhere;
using vulkan::most_locations;

// Several entry points may list one variable, and each fault of it is reported once.
enum class Fault : uint8_t { NoLocation, NotFlat, TwoLocations, Overlap, ToleratedOverlap, Opaque, Index };

// The variable, or the member of its block, that takes a component.
struct Owner {
  Id variable;
  Id block;  // none for a whole variable
  uint32_t member;
  bool is_counted;  // by spirv-val
};

struct Overlap {
  uint64_t slot;
  Owner later;
  Owner earlier;
};

class LocationCheck {
 public:
  LocationCheck(const DeclarationsContext& context, const Shader& shader, const Footprints& footprints)
      : context_(context), model_(context.model), shader_(shader), footprints_(footprints) {}

  void run() {
    SmallSet<Id> seen;
    std::vector<const Global*> unplaced;
    for (const Operand listed : shader_.entry.interface()) {
      const Global* global = context_.declarations.global(listed.id());
      if (!global || !seen.insert(listed.id()) || !global->is_input_or_output()) continue;
      check_interpolation(*global);
      check_index(*global);
      if (!place(*global)) unplaced.push_back(global);
    }
    for (const Global* global : unplaced) {
      uint64_t& free = first_free_for(*global);
      const Type held = per_invocation_type(*global);
      if (Finding* finding = report_missing(location_missing, Fault::NoLocation, *global, "needs a Location",
                                            fmt::format("Location {}", free)))
        finding->cite(fmt::format("VUID-StandaloneSpirv-Location-{}",
                                  model_.has_decoration(held.id(), spv::Decoration::Block) ? "04919"
                                  : held.op() == Op::TypeStruct                            ? "04917"
                                                                                           : "04916"));
      const Footprint footprint = footprints_.of(held);
      free += std::max<uint64_t>(1, footprint.count * footprint.step());
    }
  }

 private:
  // Inputs, outputs, patches, the second source of a blend and each stream have locations of their own.
  using Space = std::tuple<spv::StorageClass, bool, uint32_t, uint32_t>;

  uint64_t& first_free_for(const Global& global) {
    return global.storage == spv::StorageClass::Input ? first_free_input_ : first_free_output_;
  }
  bool has(const Global& global, spv::Decoration kind) const { return model_.has_decoration(global.id(), kind); }

  Finding& report(const DiagnosticCode& code, Fault fault, const Global& global, Span span,
                  const std::string& problem) {
    Finding& finding =
        context_.report(code, span, "the {} variable {} {}", global.storage_name(), model_.name(global.id()), problem);
    finding.once_for({Cause::Kind::Location, global.id(), static_cast<uint32_t>(fault)});
    return finding.note(shader_.entry.execution_model(), "it is in the interface of this entry point");
  }

  // Null where the declarations may not be all there.
  Finding* report_missing(const DiagnosticCode& code, Fault fault, const Global& global, const std::string& problem,
                          const std::string& decoration) {
    if (!context_.declarations.complete) return nullptr;
    Finding& finding = report(code, fault, global, head_span(global.inst), problem);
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
        location_not_flat, Fault::NotFlat, global,
        fmt::format("is {}, which cannot be interpolated, so it needs Flat", type_in_words(model_, global.held.id())),
        "Flat");
    if (finding) finding->may_follow_from({Cause::Kind::TypeOfVariable, global.id()});
    if (finding && number->kind == NumberType::Kind::Float && global.held.op() == Op::TypeVector) finding->tolerate();
  }

  Type per_invocation_type(const Global& global) const {
    return vulkan::per_invocation_type(model_, shader_.stage, global);
  }

  void check_index(const Global& global) {
    if (shader_.stage != stage::fragment && global.storage == spv::StorageClass::Output &&
        has(global, spv::Decoration::Index) && !has(global, spv::Decoration::BuiltIn))
      report(location_with_index, Fault::Index, global, head_span(global.inst),
             "has an Index, which only a fragment shader's output may, for blending");
  }

  void check_located_type(const Global& global, Type type) {
    if (const Id located = footprints_.located_within(type))
      report(location_given_twice, Fault::TwoLocations, global, head_span(global.inst),
             fmt::format("has a Location for the whole of {0}, so the members of {0} have none", model_.name(located)));
    const Type element = type.without_arrays();
    if (element.holds(holding::opaque) && element.op() != Op::TypeStruct)
      report(location_of_opaque, Fault::Opaque, global, head_span(global.inst),
             fmt::format("holds {}, but a location takes only numbers", type_in_words(model_, element.id())));
  }

  // False if it lacks a location.
  bool place(const Global& global) {
    const Type type = per_invocation_type(global);
    if (!type.without_arrays() || has(global, spv::Decoration::BuiltIn) ||
        has_decoration_anywhere(model_, type, spv::Decoration::BuiltIn))
      return true;
    if (const std::optional<uint32_t> location = model_.decoration_value(global.id(), spv::Decoration::Location)) {
      occupy(global, type, std::nullopt, *location);
      return true;
    }
    if (type.op() != Op::TypeStruct || !model_.has_decoration(type.id(), spv::Decoration::Block)) return false;
    if (!has_decoration_anywhere(model_, type, spv::Decoration::Location)) return type.member_count() == 0;
    for (uint32_t i = 0; i < type.member_count(); ++i) {
      const std::optional<uint32_t> location = model_.decoration_value(type.id(), spv::Decoration::Location, i);
      if (!location) {
        report_missing(location_of_member_missing, Fault::NoLocation, global,
                       fmt::format("has no Location, so {} of {} needs one", member_in_words(model_, type.id(), i),
                                   model_.name(type.id())),
                       "");
        break;
      }
      occupy(global, model_.type(type.member_id(i)), i, *location);
    }
    return true;
  }

  // spirv-val sees only every so many runs of some arrays of scalars or vectors: the first of each inner array, and of
  // a member whose elements fill a location, just the first.
  uint64_t stride_of_counted_runs(Type type, bool is_member) const {
    if (!type.is_array() || is_one_of(type.without_arrays().op(), Op::TypeStruct, Op::TypeMatrix)) return 1;
    const Footprint element = footprints_.of(type.inner());
    if (is_member && (type.inner().is_array() || element.length >= components_a_location)) return most_locations;
    return std::max<uint64_t>(1, element.count);
  }

  void occupy(const Global& global, Type type, std::optional<uint32_t> member, uint64_t location) {
    check_located_type(global, type);
    const Id decorated = member ? per_invocation_type(global).id() : global.id();
    const uint64_t component = model_.decoration_value(decorated, spv::Decoration::Component, member).value_or(0);
    const Footprint footprint = footprints_.of(type);
    uint64_t& free = first_free_for(global);
    free = std::max(free, location + std::max<uint64_t>(1, footprint.count * footprint.step()));
    const Space space{global.storage, has(global, spv::Decoration::Patch),
                      model_.decoration_value(global.id(), spv::Decoration::Index).value_or(0),
                      model_.decoration_value(global.id(), spv::Decoration::Stream).value_or(0)};
    const uint64_t stride = stride_of_counted_runs(type, member.has_value());
    std::optional<Overlap> tolerated;
    for (uint64_t run = 0; run < footprint.count && location + run * footprint.step() < most_locations; ++run)
      for (uint64_t i = 0; i < footprint.length; ++i) {
        const uint64_t slot = (location + run * footprint.step()) * components_a_location + component + i;
        const Owner own{global.id(), member ? decorated : Id(), member.value_or(0), run % stride == 0};
        Owner& owner = owners_[{space, slot / components_a_location}][slot % components_a_location];
        if (owner.variable && own.is_counted && owner.is_counted) {
          report_overlap(Fault::Overlap, global, {slot, own, owner});
          return;
        }
        if (owner.variable && !tolerated) tolerated = {slot, own, owner};
        if (!owner.variable || own.is_counted) owner = own;
      }
    if (tolerated) report_overlap(Fault::ToleratedOverlap, global, *tolerated).tolerate();
  }

  Finding& report_overlap(Fault fault, const Global& global, const Overlap& overlap) {
    const auto [slot, own, owner] = overlap;
    const Decorate decorate = own.block
                                  ? context_.declarations.decorating(own.block, own.member, spv::Decoration::Location)
                                  : context_.declarations.decorating(global.id(), {}, spv::Decoration::Location);
    const auto member_of = [&](const Owner& one, std::string_view before, std::string_view after) {
      return one.block ? fmt::format("{}{}{}", before, member_in_words(model_, one.block, one.member), after) : "";
    };
    return report(location_overlap, fault, global, decorate.inst ? Span(decorate.inst) : head_span(global.inst),
                  fmt::format("takes location {}, component {}{}, which {}{} already has", slot / components_a_location,
                              slot % components_a_location, member_of(own, " for ", ""), member_of(owner, "", " of "),
                              model_.name(owner.variable)))
        .cite(global.storage == spv::StorageClass::Input ? "VUID-StandaloneSpirv-OpEntryPoint-08721"
                                                         : "VUID-StandaloneSpirv-OpEntryPoint-08722")
        .note_definition(owner.variable, "declared here");
  }

  const DeclarationsContext& context_;
  const Model& model_;
  const Shader& shader_;
  const Footprints& footprints_;
  std::map<std::pair<Space, uint64_t>, std::array<Owner, components_a_location>> owners_;  // by location
  uint64_t first_free_input_ = 0;
  uint64_t first_free_output_ = 0;
};

void check_locations(const DeclarationsContext& context) {
  const auto has_locations = [](const Shader& shader) {
    return (shader.stage & stage::classic) != 0 && !shader.entry.interface().empty();
  };
  if (!context.target.is_vulkan() || std::ranges::none_of(context.declarations.shaders, has_locations)) return;
  const Footprints footprints(context.model, context.declarations.section);
  // Entry points of one stage that list the same variables have the same faults.
  std::set<std::pair<Stages, std::vector<Id>>> checked;
  for (const Shader& shader : context.declarations.shaders) {
    std::vector<Id> listed;
    const bool is_alone = context.declarations.shaders.size() == 1;
    if (!is_alone)
      for (const Operand operand : shader.entry.interface()) listed.push_back(operand.id());
    if (has_locations(shader) && (is_alone || checked.emplace(shader.stage, std::move(listed)).second))
      LocationCheck(context, shader, footprints).run();
  }
}

}  // namespace

extern const Topic vulkan_locations_topic{.rules = {&vulkan_location}, .module = {check_locations}};

}  // namespace spvflow
