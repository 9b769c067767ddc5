"""A random shader's global variables: buffers with their layout, images, inputs, outputs and built-ins."""

from dataclasses import dataclass

from builder import Builder, Type

# A built-in's name, storage class, scalar type and number of components.
BUILT_INS = {
    "Vertex": ["Position Output float 4", "PointSize Output float 1", "VertexIndex Input int 1",
               "InstanceIndex Input int 1"],
    "Fragment": ["FragCoord Input float 4", "FrontFacing Input bool 1", "PointCoord Input float 2",
                 "HelperInvocation Input bool 1", "FragDepth Output float 1"],
    "GLCompute": ["GlobalInvocationId Input uint 3", "LocalInvocationId Input uint 3", "WorkgroupId Input uint 3",
                  "NumWorkgroups Input uint 3", "LocalInvocationIndex Input uint 1"],
    "Geometry": ["InvocationId Input int 1", "PrimitiveId Input int 1", "Layer Output int 1",
                 "Position Output float 4"],
    "TessellationControl": ["InvocationId Input int 1", "PatchVertices Input int 1", "PrimitiveId Input int 1"],
    "TessellationEvaluation": ["TessCoord Input float 3", "PatchVertices Input int 1", "Position Output float 4"],
}
# Those that have a value for each vertex.
ARRAYED = {"Geometry Input", "TessellationControl Input", "TessellationControl Output", "TessellationEvaluation Input"}


@dataclass(frozen=True)
class Variable:
    id: str
    storage: str
    held: Type
    writable: bool


@dataclass(frozen=True)
class Image:
    variable: Variable
    image: Type
    axes: int
    layers: int  # 1 if it is arrayed
    sampled: bool


def rounded_up(number: int, step: int) -> int:
    return -(-number // step) * step


class Variables:
    def __init__(self, out: Builder, stage: str, version: str) -> None:
        self.out = out
        self.random = out.random
        self.stage = stage
        self.version = version
        self.data: list[Variable] = []
        self.images: list[Image] = []
        for storage in self.random.sample(["Uniform", "StorageBuffer", "PushConstant"], self.random.randint(0, 2)):
            self.add_buffer(storage)
        for _ in range(self.random.randint(0, 2)):
            self.add_image()
        for row in self.random.sample(BUILT_INS[stage], 2):
            self.add_built_in(*row.split())
        for storage in ["Workgroup", "Private"] if stage == "GLCompute" else ["Private"]:
            self.data.append(self.variable(storage, self.plain_type(), True))
        for storage in [] if stage == "GLCompute" else ["Input", "Output"]:
            location = 0
            for _ in range(self.random.randint(1, 2)):
                location += self.add_interface(storage, location) + self.random.randint(0, 1)

    def interface(self) -> list[str]:
        return [variable.id for variable in self.data + [image.variable for image in self.images]
                if self.version >= "1.4" or variable.storage in ("Input", "Output")]

    def variable(self, storage: str, held: Type, writable: bool) -> Variable:
        text = f"OpVariable {self.out.pointer(storage, held)} {storage}"
        return Variable(self.out.declare(text, self.out.fresh(storage.lower())), storage, held, writable)

    def some_numbers(self) -> Type:
        scalar = self.random.choice(["float", "float", "int", "uint"])
        return self.out.numbers(scalar, self.random.choice([1, 1, 2, 3, 4]))

    def plain_type(self) -> Type:
        some = self.some_numbers()
        shape = self.random.randrange(4)
        if shape == 0:
            return self.out.array(some, 3)
        return self.out.struct([some, self.some_numbers()]) if shape == 1 else some

    def laid_out(self, least: int, depth: int) -> tuple[Type, int, int, list[str]]:
        """A member's type, size, alignment and decorations. Arrays, matrices and structs align to at least `least`."""
        shape = self.random.randrange(6 if depth else 4)
        if shape == 5:
            return *self.block(least, depth - 1, False), []
        if shape == 4:
            element, size, alignment, decorations = self.laid_out(least, depth - 1)
            array, alignment = self.out.array(element, 2), max(alignment, least)
            self.out.decorate(array.id, f"ArrayStride {rounded_up(size, alignment)}")
            return array, 2 * rounded_up(size, alignment), alignment, decorations
        if shape == 3:
            order = self.random.choice(["RowMajor", "ColMajor"])
            matrix = self.out.matrix(self.random.randint(2, 4), self.random.randint(2, 4))
            return matrix, 64, 16, [order, "MatrixStride 16"]
        count = self.random.randint(1, 4)
        scalar, size = self.random.choice([("float", 4), ("float", 4), ("int", 4), ("uint", 4), ("double", 8)])
        return self.out.numbers(scalar, count), size * count, size * (4 if count == 3 else count), []

    def block(self, least: int, depth: int, open_ended: bool) -> tuple[Type, int, int]:
        members = [self.laid_out(least, depth) for _ in range(self.random.randint(1, 3))]
        if open_ended:
            members.append((self.out.array(self.out.numbers("uint"), 0), 0, 4, []))
            self.out.decorate(members[-1][0].id, "ArrayStride 4")
        struct, end = self.out.struct([member[0] for member in members]), 0
        for index, (_, size, alignment, decorations) in enumerate(members):
            self.out.decorate(f"{struct.id} {index}", f"Offset {rounded_up(end, alignment)}", *decorations)
            end = rounded_up(end, alignment) + size
        alignment = max(least, *(member[2] for member in members))
        return struct, rounded_up(end, alignment), alignment

    def bind(self, variable: Variable) -> Variable:
        self.out.decorate(variable.id, "DescriptorSet 0", f"Binding {len(self.data) + len(self.images)}")
        return variable

    def add_buffer(self, storage: str) -> None:
        writable = storage == "StorageBuffer"
        held = self.block(16 if storage == "Uniform" else 4, 2, writable and self.random.random() < 0.6)[0]
        old_style = writable and self.version < "1.3"
        self.out.decorate(held.id, "BufferBlock" if old_style else "Block")
        if storage != "PushConstant" and self.random.random() < 0.2:
            held = self.out.array(held, 2)
        variable = self.variable("Uniform" if old_style else storage, held, writable)
        self.data.append(variable if storage == "PushConstant" else self.bind(variable))

    def add_image(self) -> None:
        sampled = self.random.random() < 0.6
        dimension, axes = self.random.choice([("2D", 2), ("2D", 2), ("3D", 3)])
        layers = self.random.randint(0, 3 - axes)
        use = "1 Unknown" if sampled else "2 Rgba32f"
        texel = self.out.numbers("float")
        image = Type(self.out.once(f"OpTypeImage {texel.id} {dimension} 0 {layers} 0 {use}"), "opaque")
        held = Type(self.out.once(f"OpTypeSampledImage {image.id}"), "opaque") if sampled else image
        variable = self.bind(self.variable("UniformConstant", held, False))
        self.images.append(Image(variable, image, axes, layers, sampled))

    def add_built_in(self, name: str, storage: str, scalar: str, count: str) -> None:
        held = self.out.numbers(scalar, int(count))
        if name == "Position" and self.random.random() < 0.5:
            held = self.out.struct([held])
            self.out.decorate(held.id, "Block")
            self.out.decorate(f"{held.id} 0", f"BuiltIn {name}")
        self.data.append(self.variable(storage, held, storage == "Output"))
        if held.kind != "struct":
            self.out.decorate(self.data[-1].id, f"BuiltIn {name}")

    def add_interface(self, storage: str, location: int) -> int:
        """Returns how many locations it takes."""
        held, taken, shape = self.some_numbers(), 1, self.random.randrange(8)
        decorations = [f"Location {location}"]
        if shape == 0:
            held, taken = self.out.array(held, 2), 2
        elif shape == 1:
            held, taken = self.out.matrix(3, 2), 3
        elif shape == 2:
            held, taken = self.out.numbers("double", 3), 2
        elif shape < 5:
            held, taken = self.out.struct([self.out.numbers("float", 4), self.out.numbers("float")]), 2
            self.out.decorate(held.id, "Block")
            for member in range(2 if shape == 4 else 0):
                self.out.decorate(f"{held.id} {member}", f"Location {location + member}")
                decorations = []
        elif len(held.parts) < 3 and self.random.random() < 0.5:
            decorations.append("Component 2")
        if (self.stage, storage) == ("Fragment", "Input") and held.scalar.kind != "float":
            decorations.append("Flat")
        if f"{self.stage} {storage}" in ARRAYED:
            held = self.out.array(held, 3)
        self.data.append(self.variable(storage, held, storage == "Output"))
        self.out.decorate(self.data[-1].id, *decorations)
        return taken
