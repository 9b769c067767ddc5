// OpLifetimeStart and OpLifetimeStop.

#include "rules/core/typing.h"

namespace spvflow {
namespace {

const DiagnosticCode lifetime_outside_function{rule::bad_storage_class, "lifetime"};
const DiagnosticCode lifetime_with_size{rule::bad_pointer_use, "lifetime-size"};

void check_lifetime(Typing& typing) {
  const Value pointer = typing.value(typing.operand(0));
  if (!pointer.id) return;
  if (pointer.type.op() != Op::TypePointer) {
    typing.want(pointer, "a typed pointer");
  } else if (pointer.type.storage_class() != spv::StorageClass::Function) {
    typing.refuse(lifetime_outside_function, pointer.operand, "{} needs a pointer to Function, but {} points to {}",
                  typing.operation(), typing.name(pointer.operand), pointer.type.storage_class_name());
  } else if (typing.operand(1).number().value_or(0) != 0 && !typing.facts.declares(spv::Capability::Addresses) &&
             !typing.facts.settings_in_doubt) {
    typing.refuse(lifetime_with_size, typing.operand(1), "without the capability Addresses, the size of {} must be 0",
                  typing.operation());
  }
}

}  // namespace

extern const Topic lifetimes_topic{.types = {{{Op::LifetimeStart, Op::LifetimeStop}, check_lifetime}}};

}  // namespace spvflow
