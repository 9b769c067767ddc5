// Operations of a subgroup or a workgroup, and the operands that must be the same for all of it.

#include <bit>

#include "rules/core/type_words.h"
#include "rules/operations/shared.h"

namespace spvflow {
namespace {

const Rule bad_group_operation{
    "bad-group-operation", Severity::Error, "A group operation or a cluster size that its instruction does not take.",
    "A clustered reduction names the size of its clusters, and a partitioned one the ballot of its partition.", R"(
         OpCapability Shader
         OpCapability Linkage
         OpCapability GroupNonUniformClustered
         OpMemoryModel Logical GLSL450
 %void = OpTypeVoid
   %fn = OpTypeFunction %void
 %uint = OpTypeInt 32 0
%three = OpConstant %uint 3
 %main = OpFunction %void None %fn
%entry = OpLabel
  %sum = OpGroupNonUniformIAdd %uint %three ClusteredReduce %three
         OpReturn
         OpFunctionEnd)"};

const DiagnosticCode subgroup_scope{rule::bad_memory_operand, "subgroup-scope", "VUID-StandaloneSpirv-None-04642"};

void check_subgroup_scope(Typing& typing) {
  const std::optional<spv::Scope> scope = checked_scope(typing, typing.operand(0));
  if (!scope || scope == spv::Scope::Subgroup) return;
  if (typing.op != Op::GroupNonUniformRotateKHR || typing.target.is_vulkan()) {
    refuse_scope(typing, subgroup_scope, typing.operand(0), *scope, "Subgroup (3)");
  } else if (scope != spv::Scope::Workgroup) {
    refuse_scope(typing, subgroup_scope, typing.operand(0), *scope, "Workgroup (2) or Subgroup (3)");
  }
}

const DiagnosticCode group_operand_not_constant{rule::wrong_kind_of_id, "lane-or-stream-not-constant"};

// From `free_from` on, any value will do.
void need_group_constant(Typing& typing, Operand operand, std::optional<MinorVersion> free_from = {}) {
  const Defined definition = typing.model.definition(operand.id());
  const Versions versions = free_from ? before_version(*free_from) : every_version;
  if (!definition.sound() || definition.is(trait::constant) || !typing.target.may_be(versions)) return;
  typing.fail({group_operand_not_constant,
               operand,
               fmt::format("{} needs a constant as its {}{}, but {} is {}", typing.operation(), typing.role(operand),
                           free_from ? fmt::format(" before SPIR-V 1.{}", *free_from) : "", typing.name(operand),
                           kind_in_words(definition)),
               {},
               versions});
}

void check_broadcast_lane(Typing& typing) { need_group_constant(typing, typing.operand(2), 5); }

void check_swap_direction(Typing& typing) { need_group_constant(typing, typing.operand(2)); }

void check_stream_number(Typing& typing) { need_group_constant(typing, typing.operand(0)); }

const DiagnosticCode no_cluster_or_ballot{bad_group_operation, "no-cluster-size-or-ballot"};
const DiagnosticCode uneven_cluster{bad_group_operation, "cluster-size"};
const DiagnosticCode bit_count_operation{bad_group_operation, "bit-count",
                                         "VUID-StandaloneSpirv-OpGroupNonUniformBallotBitCount-04685"};

void check_subgroup_reduction(Typing& typing) {
  using enum spv::GroupOperation;
  const Operand operation = typing.operand(1);
  const Operand last = typing.operand(3);
  const bool is_partitioned = is_one_of(operation.as<spv::GroupOperation>(), PartitionedReduceEXT,
                                        PartitionedInclusiveScanEXT, PartitionedExclusiveScanEXT);
  if (!last) {
    if (is_partitioned || names(operation, ClusteredReduce))
      typing.refuse(no_cluster_or_ballot, operation, "{} needs {} after the value", text_of(operation),
                    is_partitioned ? "a ballot" : "a cluster size");
  } else if (is_partitioned) {
    if (const Value ballot = typing.value(last); ballot.modelled && !TypeForm{scalar::integers, 4}.admits(ballot))
      typing.refuse(code::wrong_form, last, "{} needs a vector of 4 integers as its ballot, but {}", text_of(operation),
                    typing.describe(ballot));
  } else if (typing.need(typing.value(last), {scalar::unsigned_integers, 1})) {
    need_group_constant(typing, last);
  }
}

void check_rotation_cluster(Typing& typing) {
  const Operand cluster = typing.operand(3);
  if (!cluster) return;
  need_group_constant(typing, cluster);
  if (const std::optional<uint64_t> size = typing.model.constant(cluster.id()).bits();
      size && !std::has_single_bit(*size))
    typing.refuse(uneven_cluster, cluster, "the size of a cluster is a power of two, but {} is {}",
                  typing.name(cluster), *size);
}

void check_ballot_bit_count(Typing& typing) {
  using enum spv::GroupOperation;
  const Operand operation = typing.operand(1);
  if (typing.target.is_vulkan() && operation.number() &&
      !is_one_of(operation.as<spv::GroupOperation>(), Reduce, InclusiveScan, ExclusiveScan))
    typing.refuse(bit_count_operation, operation,
                  "Vulkan counts the bits of a ballot with Reduce, InclusiveScan or ExclusiveScan, and not with {}",
                  text_of(operation));
}

const DiagnosticCode copy_within_storage{rule::bad_storage_class, "async-copy-within-storage"};

void check_async_copy(Typing& typing) {
  const auto [scope, destination, source] = typing.arguments<3>();
  if (destination.type.is_pointer() && source.type.is_pointer() &&
      destination.type.storage_class() == source.type.storage_class())
    typing.refuse(copy_within_storage, source.operand,
                  "{} copies between Workgroup and CrossWorkgroup, but {} and {} both point to {}", typing.operation(),
                  typing.name(destination.operand), typing.name(source.operand), source.type.storage_class_name());
  check_size_operand(typing, typing.operand(3));
  check_size_operand(typing, typing.operand(4));
}

// Both ends are included.
std::vector<Op> opcodes_between(Op first, Op last) {
  std::vector<Op> opcodes;
  for (auto number = static_cast<uint32_t>(first); number <= static_cast<uint32_t>(last); ++number)
    opcodes.push_back(static_cast<Op>(number));
  return opcodes;
}

}  // namespace

extern const Topic group_operations_topic{
    .rules = {&bad_group_operation},
    .types = {{opcodes_between(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap), check_subgroup_scope},
              {opcodes_between(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor), check_subgroup_reduction},
              {{Op::GroupNonUniformBroadcast, Op::GroupNonUniformQuadBroadcast}, check_broadcast_lane},
              {{Op::GroupNonUniformQuadSwap}, check_swap_direction},
              {{Op::GroupNonUniformRotateKHR}, check_subgroup_scope},
              {{Op::GroupNonUniformRotateKHR}, check_rotation_cluster},
              {{Op::GroupNonUniformBallotBitCount}, check_ballot_bit_count},
              {{Op::EmitStreamVertex, Op::EndStreamPrimitive}, check_stream_number},
              {{Op::GroupAsyncCopy, Op::GroupWaitEvents, Op::ReadPipe, Op::WritePipe, Op::ReservedReadPipe,
                Op::ReservedWritePipe},
               refuse_untyped_pointers},
              {{Op::GroupAsyncCopy}, check_async_copy}}};

}  // namespace spvflow
