"""Writes a module's declarations and instructions, and knows which values are at hand."""

from dataclasses import dataclass
from random import Random

from modules import instructions_in, Inst


@dataclass(frozen=True)
class Type:
    id: str
    kind: str  # a scalar's name, or "vector", "matrix", "array", "runtime array", "struct" or "opaque"
    parts: tuple["Type", ...] = ()

    @property
    def scalar(self) -> "Type":
        return self.parts[0].scalar if self.parts else self

    def is_sized(self) -> bool:
        return self.kind != "runtime array" and all(part.is_sized() for part in self.parts)


SCALARS = {"bool": "OpTypeBool", "int": "OpTypeInt 32 1", "uint": "OpTypeInt 32 0", "float": "OpTypeFloat 32",
           "double": "OpTypeFloat 64", "long": "OpTypeInt 64 1", "half": "OpTypeFloat 16", "short": "OpTypeInt 16 1"}
WIDTH_CAPABILITIES = {"double": "Float64", "long": "Int64", "half": "Float16", "short": "Int16"}


class Builder:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.count = 0
        self.settings = {"OpCapability Shader"}
        self.decorations: list[str] = []
        self.declarations: list[str] = []
        self.declared: dict[str, str] = {}
        self.code: list[str] = []
        self.values: list[tuple[Type, str]] = []  # those that dominate the next instruction

    def fresh(self, stem: str = "") -> str:
        self.count += 1
        return f"%{stem}{self.count}"

    def need(self, capability: str) -> None:
        self.settings.add(f"OpCapability {capability}")

    def declare(self, text: str, name: str = "") -> str:
        name = name or self.fresh()
        self.declarations.append(f"{name} = {text}")
        return name

    def once(self, text: str, name: str = "") -> str:
        if text not in self.declared:
            self.declared[text] = self.declare(text, name)
        return self.declared[text]

    def decorate(self, target: str, *decorations: str) -> None:
        op = "OpMemberDecorate" if " " in target else "OpDecorate"
        self.decorations += [f"{op} {target} {decoration}" for decoration in decorations]

    def numbers(self, name: str, count: int = 1) -> Type:
        if name in WIDTH_CAPABILITIES:
            self.need(WIDTH_CAPABILITIES[name])
        scalar = Type(self.once(SCALARS[name], "%" + name), name)
        if count == 1:
            return scalar
        return Type(self.once(f"OpTypeVector {scalar.id} {count}", f"%v{count}{name}"), "vector", (scalar,) * count)

    def matrix(self, columns: int, rows: int) -> Type:
        column = self.numbers("float", rows)
        name = self.once(f"OpTypeMatrix {column.id} {columns}", f"%mat{columns}x{rows}")
        return Type(name, "matrix", (column,) * columns)

    def array(self, element: Type, length: int) -> Type:
        if length == 0:
            return Type(self.declare(f"OpTypeRuntimeArray {element.id}"), "runtime array", (element,))
        return Type(self.declare(f"OpTypeArray {element.id} {self.constant(length)}"), "array", (element,) * length)

    def struct(self, members: list[Type]) -> Type:
        return Type(self.declare("OpTypeStruct " + " ".join(member.id for member in members)), "struct", tuple(members))

    def pointer(self, storage: str, pointee: Type) -> str:
        return self.once(f"OpTypePointer {storage} {pointee.id}")

    def constant(self, number: int, name: str = "uint") -> str:
        return self.once(f"OpConstant {self.numbers(name).id} {number}", f"%{name}_{number}")

    def value(self, wanted: Type) -> str:
        if at_hand := [name for held, name in self.values if held == wanted]:
            return self.random.choice(at_hand)
        if wanted.parts:
            parts = " ".join(self.fixed_value(part) for part in wanted.parts)
            return self.once(f"OpConstantComposite {wanted.id} {parts}")
        if wanted.kind == "bool":
            return self.once(f"OpSpecConstantTrue {wanted.id}")
        return self.once(f"OpSpecConstant {wanted.id} 2")

    def fixed_value(self, wanted: Type) -> str:
        if wanted.parts or wanted.kind == "bool":
            return self.once(f"OpConstantNull {wanted.id}")
        return self.constant(1, wanted.kind)

    def emit(self, op: str, *operands: Type | str | int) -> None:
        """A type among the operands stands for any value of it."""
        self.code.append(" ".join([op, *(self.value(one) if isinstance(one, Type) else str(one) for one in operands)]))

    def define(self, op: str, result: Type | str, *operands: Type | str | int) -> str:
        name = self.fresh()
        self.emit(f"{name} = {op}", result.id if isinstance(result, Type) else result, *operands)
        if isinstance(result, Type):
            self.values.append((result, name))
        return name

    def finish(self, entry: list[str]) -> list[Inst]:
        return instructions_in("\n".join([
            *sorted(self.settings), '%glsl = OpExtInstImport "GLSL.std.450"', "OpMemoryModel Logical GLSL450", *entry,
            '%file = OpString "a.glsl"', "OpSource GLSL 450 %file", 'OpName %main "main"', *self.decorations,
            *self.declarations, *self.code]))
