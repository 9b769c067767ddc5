// Only a fragment shader reads an input attachment, and only at its own place.

#include "rules/core/call_chains.h"
#include "rules/images/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode attachment_outside_fragment{rule::bad_image_use, "input-attachment-stage"};

const DiagnosticCode attachment_read_elsewhere{rule::bad_image_use, "input-attachment-coordinate",
                                               "VUID-StandaloneSpirv-SubpassData-04660"};

constexpr Demand::Kind reads_input_attachment{"input attachments"};

bool is_attachment_read(const Model& model, Inst inst) {
  const Type image = inst.op() == Op::ImageRead ? model.type_of(inst.id(1)) : Type();
  return image.op() == Op::TypeImage && image.image().dimension == spv::Dim::SubpassData;
}

void check_attachment_coordinate(Typing& typing) {
  if (!is_attachment_read(typing.model, typing.inst)) return;
  const Operand coordinate = typing.operand(1);
  const Constant constant = typing.model.constant(coordinate.id());
  const auto is_zero = [&](size_t axis) { return typing.model.constant(constant.member_id(axis)).bits() == 0U; };
  if (constant.op() != Op::ConstantNull && (constant.op() != Op::ConstantComposite || !is_zero(0) || !is_zero(1)))
    typing.refuse(attachment_read_elsewhere, coordinate,
                  "an input attachment is read at the fragment's own place, so {} must be the constant (0, 0)",
                  typing.name(coordinate));
}

void demand_input_attachments(const Context& context, Inst inst) {
  if (context.facts.declares(spv::Capability::InputAttachment) && is_attachment_read(context.model, inst))
    context.demand({&reads_input_attachment, Op::ImageRead});
}

void check_attachment_readers(const DeclarationsContext& context) {
  if (!context.facts.declares(spv::Capability::InputAttachment)) return;
  CallChains chains(context);
  CallGraph::Visited visited;
  for (const Shader& shader : context.declarations.shaders) {
    if (shader.stage == 0 || shader.stage == stage::fragment) continue;
    for (const Summary* summary : context.calls.called_from(std::array{shader.entry.function().id()}, visited)) {
      if (std::ranges::count(summary->demands, &reads_input_attachment, &Demand::kind) == 0 ||
          !context.module.definition(summary->function).reliable())
        continue;
      const Inst read = find_in_function(context.module, summary->function,
                                         [&](Inst some) { return is_attachment_read(context.model, some); });
      chains.note(context.report(attachment_outside_fragment, opcode_span(read),
                                 "this reads an input attachment, which is only for Fragment, but {} reaches it",
                                 shader.describe(context.model)),
                  shader, summary->function);
    }
  }
}

}  // namespace

extern const Topic input_attachments_topic{.types = {{{Op::ImageRead}, check_attachment_coordinate}},
                                           .instruction = {on({Op::ImageRead}, demand_input_attachments)},
                                           .module = {check_attachment_readers},
                                           .leaves_demands = true};

}  // namespace spvflow
