// SPV_KHR_abort.

#include "rules/core/topic.h"
#include "rules/core/typing.h"

namespace spvflow {
namespace {

const DiagnosticCode abort_message_type{rule::type_mismatch, "abort-message"};

// The message's type may be a copy of the value's with a layout, so only what a layout cannot explain is refused.
void check_abort_message(Typing& typing) {
  const TypeShape declared = typing.named_type(typing.operand(0));
  const Value message = typing.value(typing.operand(1));
  if (!declared.id || !message.id) return;
  const Op op = declared.type.op();
  const bool may_match =
      op == message.type.op() &&
      (op == Op::TypeArray || (op == Op::TypeStruct && declared.type.member_count() == message.type.member_count()));
  if (!may_match) typing.need_type(message, declared.id, "its Message Type", {}, abort_message_type);
}

}  // namespace

extern const Topic abort_topic{.types = {{{Op::AbortKHR}, check_abort_message}}};

}  // namespace spvflow
