#include "analysis/flow/divergence/operations.h"

#include <atomic>

#include "analysis/grammar/names.h"

namespace spvflow::divergence {
namespace {

enum class Family : uint8_t {
  Pure,
  Unknown,
  PerInvocation,
  ReadsMemory,
  ReadsImage,
  SameInQuad,
  SameInSubgroup,
  SubgroupBallot,
  SubgroupPick,  // takes the value of the invocation that its last operand names
  // The rest name a scope in their first operand.
  SameInGroup,
  GroupBallot,
  GroupPick,
  GroupExchange,
  GroupExtreme,  // of equal values, it gives that value
  GroupSum,      // it depends on how many take part
  BitCount,
};

// A name that ends in `*` stands for all that start so. The first row that fits counts.
constexpr std::array<std::pair<std::string_view, Family>, 16> families = {
    {{"AtomicLoad", Family::ReadsMemory},
     {"ImageRead ImageSparseRead", Family::ReadsImage},
     {"DPdxCoarse DPdyCoarse FwidthCoarse GroupNonUniformQuadAllKHR GroupNonUniformQuadAnyKHR GroupNonUniformQuadBroadcast",
      Family::SameInQuad},
     {"SubgroupFirstInvocationKHR SubgroupAllKHR SubgroupAnyKHR SubgroupAllEqualKHR", Family::SameInSubgroup},
     {"SubgroupBallotKHR", Family::SubgroupBallot},
     {"SubgroupReadInvocationKHR SubgroupShuffleINTEL", Family::SubgroupPick},
     {"GroupAll GroupAny GroupBroadcast GroupNonUniformAll GroupNonUniformAny GroupNonUniformAllEqual "
      "GroupNonUniformBroadcast GroupNonUniformBroadcastFirst GroupAsyncCopy",
      Family::SameInGroup},
     {"GroupNonUniformBallot", Family::GroupBallot},
     {"GroupNonUniformShuffle", Family::GroupPick},
     {"GroupNonUniformShuffle* GroupNonUniformQuadSwap GroupNonUniformRotateKHR", Family::GroupExchange},
     {"GroupFMin* GroupFMax* GroupSMin* GroupSMax* GroupUMin* GroupUMax* GroupBitwiseAnd* GroupBitwiseOr* GroupLogicalAnd* "
      "GroupLogicalOr* GroupNonUniformFMin GroupNonUniformFMax GroupNonUniformSMin GroupNonUniformSMax GroupNonUniformUMin "
      "GroupNonUniformUMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformLogicalAnd GroupNonUniformLogicalOr",
      Family::GroupExtreme},
     {"GroupIAdd* GroupFAdd* GroupIMul* GroupFMul* GroupBitwiseXor* GroupLogicalXor* GroupNonUniformIAdd GroupNonUniformFAdd "
      "GroupNonUniformIMul GroupNonUniformFMul GroupNonUniformBitwiseXor GroupNonUniformLogicalXor",
      Family::GroupSum},
     {"GroupNonUniformBallotBitCount", Family::BitCount},
     {"GroupNonUniformBallot* ExpectKHR SDot* UDot* SUDot* Untyped*", Family::Pure},
     {"Atomic* GroupNonUniformElect GroupNonUniformInverseBallot GroupNonUniformPartition* IsHelperInvocationEXT "
      "ReadClockKHR ReportIntersection* ColorAttachmentReadEXT DepthAttachmentReadEXT StencilAttachmentReadEXT",
      Family::PerInvocation},
     {"Group* Subgroup* Cooperative* ReadPipe* WritePipe* Reserve* GetNumPipePackets Enqueue* CreateUserEvent",
      Family::Unknown}}};

Family find_family(Op op) {
  const std::string_view name = name_of(op).substr(2);
  for (const auto& [names, family] : families)
    for (const std::string_view word : words_of(names))
      if (word.ends_with('*') ? name.starts_with(word.substr(0, word.size() - 1)) : name == word) return family;
  return grammar::has_vendor_tag(name) ? Family::Unknown : Family::Pure;
}

// Most modules use few opcodes, so each is looked up when it is first met.
Family family_of(Op op) {
  static std::array<std::atomic<uint8_t>, grammar::most_opcodes> known_plus_one;
  std::atomic<uint8_t>& known = known_plus_one.at(static_cast<size_t>(op));
  if (known == 0) known = static_cast<uint8_t>(static_cast<uint8_t>(find_family(op)) + 1);
  return static_cast<Family>(known - 1);
}

Behaviour source(Questions differs) { return {.source = {differs, Reason::Instruction}, .is_pure = false}; }

Behaviour shared(Questions passes) { return {.passes = passes, .is_pure = false}; }

// Groups that are not full give other results than the rest.
Behaviour counted_in(Questions passes) {
  return {.source = {static_cast<Questions>(passes & differs::possibly), Reason::Instruction},
          .passes = passes,
          .is_pure = false};
}

Behaviour picked(Questions passes, Inst inst, Id moved) {
  return {.passes = passes, .lane = inst.operands().back().id(), .moved = moved, .is_pure = false};
}

Behaviour of_group_operation(const Model& model, Inst inst, Family family) {
  const Questions passes = beyond_scope(model, inst.id(1));
  if (family == Family::SameInGroup) return shared(passes);
  if (family == Family::GroupBallot) return counted_in(passes);
  if (family == Family::GroupPick) return picked(passes, inst, inst.id(2));
  if (family == Family::GroupExchange) return {.moved = inst.id(2), .is_pure = false};
  if (names({inst, 2}, spv::GroupOperation::ClusteredReduce)) return source(differs::possibly);
  if (!names({inst, 2}, spv::GroupOperation::Reduce)) return source(differs::certainly);
  if (family == Family::BitCount) return {};
  return family == Family::GroupSum ? counted_in(passes) : shared(passes);
}

Behaviour of_extended(const Model& model, Extended extended) {
  const std::string set = model.import_name(extended.set().id());
  if (set != "GLSL.std.450" && set != "OpenCL.std" && set != "SPV_AMD_shader_trinary_minmax")
    return source(differs::for_all_we_know);
  return {};
}

}  // namespace

Behaviour behaviour_of(const Model& model, Inst inst) {
  if (inst.is(trait::extended)) return of_extended(model, {inst});
  switch (const Family family = family_of(inst.op())) {
    case Family::Pure: return {};
    case Family::Unknown: return source(differs::for_all_we_know);
    case Family::PerInvocation: return source(differs::certainly);
    case Family::ReadsMemory: return source(differs::possibly);
    case Family::ReadsImage: {
      const Type image = model.type_of(inst.id(1));
      const bool is_pixel = image.op() == Op::TypeImage && image.image().dimension == spv::Dim::SubpassData;
      return source(is_pixel ? differs::certainly : differs::possibly);
    }
    case Family::SameInQuad: return shared(differs::between_quads);
    case Family::SameInSubgroup: return shared(differs::between_subgroups);
    case Family::SubgroupBallot: return counted_in(differs::between_subgroups);
    case Family::SubgroupPick: return picked(differs::between_subgroups, inst, inst.id(1));
    default: return of_group_operation(model, inst, family);
  }
}

bool is_componentwise(const Model& model, Inst inst) {
  const auto is_within = [&](Op first, Op last) { return inst.op() >= first && inst.op() <= last; };
  if (inst.op() != Op::ExtInst)
    return is_within(Op::ConvertFToU, Op::QuantizeToF16) || is_within(Op::Bitcast, Op::VectorTimesScalar) ||
           is_within(Op::IsNan, Op::BitCount);
  return is_among(
             Extended{inst}.instruction().text(),
             "Round RoundEven Trunc FAbs SAbs FSign SSign Floor Ceil Fract Sin Cos Pow Exp Log Exp2 Log2 Sqrt "
             "InverseSqrt FMin UMin SMin FMax UMax SMax FClamp UClamp SClamp FMix Step SmoothStep Fma NMin NMax NClamp") &&
         model.import_name(Extended{inst}.set().id()) == "GLSL.std.450";
}

}  // namespace spvflow::divergence
