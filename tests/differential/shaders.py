"""Random valid shaders of six stages, with something for each family of rules to check."""

from random import Random
from typing import Callable

from builder import Builder, Type
from modules import VERSIONS, VULKANS, Module
from variables import Variable, Variables

MODES: dict[str, list[str]] = {
    "Vertex": [], "Fragment": ["OriginUpperLeft", "DepthReplacing"], "GLCompute": ["LocalSize 8 1 1"],
    "Geometry": ["Triangles", "OutputPoints", "OutputVertices 3", "Invocations 1"],
    "TessellationControl": ["OutputVertices 3"], "TessellationEvaluation": ["Quads", "SpacingEqual", "VertexOrderCw"]}
# The result and operands of a row have one number of components, and these scalar types.
COMPONENTWISE = [
    ("int int int", "IAdd ISub IMul SDiv SRem SMod BitwiseAnd BitwiseXor ShiftLeftLogical .SMin"),
    ("uint uint uint", "IAdd UDiv UMod ShiftRightLogical .UMax"), ("int int", "SNegate Not BitCount .SAbs .FindSMsb"),
    ("float float float", "FAdd FSub FMul FDiv FMod .Pow .FMin .Reflect"), ("float float", "FNegate .Sin .Sqrt .Floor"),
    ("float float float float", ".FMix .FClamp .Fma"), ("float float int", ".Ldexp"), ("double double double", "FMul"),
    ("bool int int", "IEqual SLessThan"), ("bool float float", "FOrdLessThan FUnordEqual"), ("bool float", "IsNan"),
    ("bool bool bool", "LogicalAnd LogicalEqual"), ("float int", "ConvertSToF Bitcast"), ("uint float", "ConvertFToU"),
    ("double float", "FConvert"), ("half float", "FConvert"), ("long int", "SConvert"), ("short int", "SConvert"),
    ("float bool float float", "Select")]


class Code:
    def __init__(self, out: Builder, variables: Variables) -> None:
        self.out = out
        self.random = out.random
        self.variables = variables
        self.locals: list[Variable] = []
        self.block = ""
        self.statements: list[Callable[[], None]] = [
            self.componentwise, self.componentwise, self.componentwise, self.access, self.access, self.access,
            self.composite, self.algebra, self.image, self.staged, self.subgroup]

    def componentwise(self) -> None:
        scalars, names = self.random.choice(COMPONENTWISE)
        count = self.random.choice([1, 1, 2, 4])
        result, *operands = (self.out.numbers(scalar, count) for scalar in scalars.split())
        name = self.random.choice(names.split())
        if name[0] == ".":
            self.out.define("OpExtInst", result, "%glsl", name[1:], *operands)
        else:
            self.out.define("Op" + name, result, *operands)

    def access(self) -> None:
        variable = self.random.choice(self.variables.data + self.locals)
        pointer, held, indices = variable.id, variable.held, []
        while held.parts and (not held.is_sized() or self.random.random() < 0.8):
            index = self.random.randrange(len(held.parts))
            indices.append(self.out.constant(index, "int"))
            held = held.parts[index]
        if indices:
            pointer = self.out.define("OpAccessChain", self.out.pointer(variable.storage, held), pointer, *indices)
        if variable.writable and variable.storage in ("Workgroup", "StorageBuffer") and held.kind in ("int", "uint"):
            self.out.define("OpAtomicIAdd", held, pointer, self.out.constant(1), self.out.constant(0), held)
        elif variable.writable and self.random.random() < 0.6:
            self.out.emit("OpStore", pointer, held)
        else:
            self.out.define("OpLoad", held, pointer)

    def composite(self) -> None:
        out = self.out
        whole = self.random.choice([held for held, _ in out.values if held.parts] + [out.numbers("float", 4)])
        index = self.random.randrange(len(whole.parts))
        shape = self.random.randrange(5 if whole.kind == "vector" else 3)
        if shape == 0:
            out.define("OpCompositeExtract", whole.parts[index], whole, index)
        elif shape == 1:
            out.define("OpCompositeInsert", whole, whole.parts[index], whole, index)
        elif shape == 2:
            out.define("OpCompositeConstruct", whole, *whole.parts)
        elif shape == 3:
            out.define("OpVectorShuffle", out.numbers(whole.scalar.kind, 2), whole, whole, index, index + 2)
        else:
            out.define("OpVectorExtractDynamic", whole.scalar, whole, out.numbers("int"))

    def algebra(self) -> None:
        out = self.out
        count, other = self.random.randint(2, 4), self.random.randint(2, 4)
        vector, scalar = out.numbers("float", count), out.numbers("float")
        products: list[Callable[[], str]] = [
            lambda: out.define("OpDot", scalar, vector, vector),
            lambda: out.define("OpExtInst", scalar, "%glsl Length", vector),
            lambda: out.define("OpVectorTimesScalar", vector, vector, scalar),
            lambda: out.define("OpAny", out.numbers("bool"), out.numbers("bool", count)),
            lambda: out.define("OpMatrixTimesVector", out.numbers("float", other), out.matrix(count, other), vector),
            lambda: out.define("OpTranspose", out.matrix(other, count), out.matrix(count, other))]
        self.random.choice(products)()

    def image(self) -> None:
        if not self.variables.images:
            return
        out, image = self.out, self.random.choice(self.variables.images)
        loaded = out.define("OpLoad", image.variable.held.id, image.variable.id)
        texel, count = out.numbers("float", 4), image.axes + image.layers
        shape = self.random.randrange(4)
        if not image.sampled and shape < 2:
            out.emit("OpImageWrite", loaded, out.numbers("int", count), texel)
        elif not image.sampled:
            out.define("OpImageRead", texel, loaded, out.numbers("int", count))
        elif shape == 0:
            bare = out.define("OpImage", image.image.id, loaded)
            out.define("OpImageFetch", texel, bare, out.numbers("int", count), "Lod", out.numbers("int"))
            out.need("ImageQuery")
            out.define("OpImageQuerySizeLod", out.numbers("int", count), bare, out.numbers("int"))
        elif shape == 1 or self.variables.stage != "Fragment":
            out.define("OpImageSampleExplicitLod", texel, loaded, out.numbers("float", count), "Lod|ConstOffset",
                       out.numbers("float"), out.fixed_value(out.numbers("int", image.axes)))
        else:
            out.define("OpImageSampleImplicitLod", texel, loaded, out.numbers("float", count))

    def staged(self) -> None:
        out = self.out
        if self.variables.stage == "Fragment":
            out.define("OpDPdx", out.numbers("float"), out.numbers("float"))
        elif self.variables.stage == "GLCompute":
            out.emit("OpControlBarrier", out.constant(2), out.constant(2), out.constant(264))
        elif self.variables.stage == "Geometry":
            out.emit("OpEmitVertex")
        else:
            out.emit("OpLine %file 1 1")

    def subgroup(self) -> None:
        if self.variables.version >= "1.3":
            self.out.need("GroupNonUniformArithmetic")
            numbers = self.out.numbers("int", self.random.randint(1, 2))
            self.out.define("OpGroupNonUniformIAdd", numbers, self.out.constant(3), "Reduce", numbers)

    def label(self, name: str) -> None:
        self.block = name
        self.out.emit(f"{name} = OpLabel")

    def arm(self, start: str, end: str, depth: int, exits: list[str], joined: Type) -> str:
        """Returns the pair for a phi in `end`."""
        at_hand = len(self.out.values)
        self.label(start)
        self.body(depth - 1, exits)
        pair = f"{self.out.value(joined)} {self.block}"
        self.out.emit("OpBranch", end)
        del self.out.values[at_hand:]
        return pair

    def selection(self, depth: int, exits: list[str]) -> None:
        out, joined = self.out, self.variables.some_numbers()
        first, second, merge = out.fresh("then"), out.fresh("else"), out.fresh("merge")
        out.emit("OpSelectionMerge", merge, "None")
        if self.random.random() < 0.3:
            out.emit("OpSwitch", out.numbers("int"), second, 0, first, 1, first)
        else:
            out.emit("OpBranchConditional", out.numbers("bool"), first, second)
        pairs = [self.arm(start, merge, depth, exits, joined) for start in (first, second)]
        self.label(merge)
        out.define("OpPhi", joined, *pairs)

    def early_exit(self, exits: list[str]) -> None:
        leave, merge = self.out.fresh("leave"), self.out.fresh("merge")
        self.out.emit("OpSelectionMerge", merge, "None")
        self.out.emit("OpBranchConditional", self.out.numbers("bool"), leave, merge)
        self.label(leave)
        self.out.emit(self.random.choice(exits))
        self.label(merge)

    def loop(self, depth: int, exits: list[str]) -> None:
        out, counter, before = self.out, self.out.numbers("int"), self.block
        header, start, latch, merge, stepped = map(out.fresh, ["header", "body", "latch", "done", "next"])
        out.emit("OpBranch", header)
        self.label(header)
        count = out.define("OpPhi", counter, counter, before, stepped, latch)
        out.emit("OpLoopMerge", merge, latch, "None")
        out.emit("OpBranchConditional", out.numbers("bool"), start, merge)
        self.arm(start, latch, depth, [exits[0], f"OpBranch {merge}", f"OpBranch {latch}"], counter)
        self.label(latch)
        out.emit(f"{stepped} = OpIAdd", counter.id, count, counter)
        out.emit("OpBranch", header)
        self.label(merge)

    def body(self, depth: int, exits: list[str]) -> None:
        for _ in range(self.random.randint(1, 2) + 2 * depth):
            shape = self.random.randrange(16) if depth else -1
            if shape == 0:
                self.loop(depth, exits)
            elif shape in (1, 2):
                self.selection(depth, exits)
            elif shape == 3:
                self.early_exit(exits)
            else:
                self.random.choice(self.statements)()

    def helper(self) -> None:
        out, numbers = self.out, self.variables.some_numbers()
        function_type = out.once(f"OpTypeFunction {numbers.id} {numbers.id}")
        name = out.define("OpFunction", numbers.id, "None", function_type)
        leave = f"OpReturnValue {out.define('OpFunctionParameter', numbers)}"
        self.label(out.fresh("start"))
        self.body(1, [leave])
        out.emit("OpReturnValue", numbers)
        out.emit("OpFunctionEnd")
        out.values.clear()

        def call() -> None:
            out.define("OpFunctionCall", numbers, name, numbers)
        self.statements += [call, call]

    def main(self) -> None:
        out, held = self.out, self.variables.plain_type()
        void = out.once("OpTypeVoid", "%void")
        out.emit("%main = OpFunction", void, "None", out.once(f"OpTypeFunction {void}"))
        self.label("%entry")
        local = out.define("OpVariable", out.pointer("Function", held), "Function")
        self.locals = [Variable(local, "Function", held, True)]
        self.body(2, ["OpKill" if self.variables.stage == "Fragment" else "OpReturn"])
        out.emit("OpReturn")
        out.emit("OpFunctionEnd")


def random_shader(random: Random) -> Module:
    environment, version = random.choice([*VULKANS.items()] * 2 + [("spv" + one, one) for one in VERSIONS])
    stage = random.choice([*MODES, "Vertex", "Fragment", "Fragment", "GLCompute", "GLCompute"])
    out = Builder(random)
    if stage.startswith(("Geometry", "Tessellation")):
        out.need("Geometry" if stage == "Geometry" else "Tessellation")
    variables = Variables(out, stage, version)
    code = Code(out, variables)
    if random.random() < 0.5:
        code.helper()
    code.main()
    entry = f'OpEntryPoint {stage} %main "main" {" ".join(variables.interface())}'
    modes = [f"OpExecutionMode %main {mode}" for mode in MODES[stage]]
    return Module(out.finish([entry, *modes]), version, environment)
