"""Assembly as lists of words, and the grammar that says what each word is."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

# Each environment with its highest version.
VULKANS = {"vulkan1.0": "1.0", "vulkan1.1": "1.3", "vulkan1.1spv1.4": "1.4", "vulkan1.2": "1.5", "vulkan1.3": "1.6"}
VERSIONS = [f"1.{minor}" for minor in range(7)]


class Inst(NamedTuple):
    result: str
    op: str
    operands: tuple[str, ...]  # the result type is the first

    def with_operand(self, position: int, *words: str) -> "Inst":
        return self._replace(operands=self.operands[:position] + words + self.operands[position + 1:])

    def __str__(self) -> str:
        return " ".join((self.result, "=", self.op, *self.operands) if self.result else (self.op, *self.operands))


def instructions_in(text: str) -> list[Inst]:
    words = [word for word in re.findall(r'"(?:\\.|[^"\\])*"|;[^\n]*|[^\s;]+', text, re.S) if word[0] != ";"]
    opcodes = [at for at, word in enumerate(words) if re.match("Op[A-Z]", word)]
    starts = [at - 2 if at > 1 and words[at - 1] == "=" else at for at in opcodes]
    return [Inst(words[start] if start < at else "", words[at], tuple(words[at + 1:end]))
            for start, at, end in zip(starts, opcodes, starts[1:] + [len(words)])]


@dataclass(frozen=True)
class Module:
    code: list[Inst]
    version: str
    environment: str
    usual: frozenset[Inst] = frozenset()  # what most modules of its family have, and so is slipped less often

    @cached_property
    def definitions(self) -> dict[str, Inst]:
        return {inst.result: inst for inst in self.code if inst.result}

    def text(self) -> bytes:
        lines = [f"; Version: {self.version}", f"; With --target-env {self.environment}", *map(str, self.code), ""]
        return "\n".join(lines).encode(errors="surrogateescape")


class Grammar:
    def __init__(self, headers: Path) -> None:
        folder = headers / "spirv" / "unified1"
        core = json.loads((folder / "spirv.core.grammar.json").read_text())
        self.opcodes: dict[str, Any] = {inst["opname"]: inst for inst in core["instructions"]}
        # For each extended set, how many operands each of its instructions has.
        self.sets: list[dict[str, int]] = [
            {inst["opname"]: len(inst.get("operands", [])) for inst in json.loads(path.read_text())["instructions"]}
            for path in sorted(folder.glob("extinst.*.grammar.json"))]
        self.masks = {kind["kind"] for kind in core["operand_kinds"] if kind["category"] == "BitEnum"}
        self.enumerants: dict[str, dict[str, Any]] = {
            kind["kind"]: {name: one for one in kind["enumerants"]
                           for name in [one["enumerant"], *one.get("aliases", [])]}
            for kind in core["operand_kinds"] if "enumerants" in kind}
        self.extensions = sorted({name for one in self.enumerants["Capability"].values()
                                  for name in one.get("extensions", [])})
        self.shapes = {op: tuple((one["kind"], one.get("quantifier", "")) for one in inst.get("operands", []))
                       for op, inst in self.opcodes.items()}

    def has_type(self, inst: Inst) -> bool:
        return self.shapes.get(inst.op, ())[:1] == (("IdResultType", ""),) and bool(inst.operands)

    def class_of(self, op: str) -> str:
        return str(self.opcodes[op]["class"]) if op in self.opcodes else ""

    def parameters(self, kind: str, word: str) -> list[str]:
        known = self.enumerants.get(kind, {})
        return [one["kind"] for name in word.split("|") for one in known.get(name, {}).get("parameters", [])]

    def kinds(self, inst: Inst) -> list[str]:
        """Of each operand, as far as the grammar goes."""
        expected = [one for one in self.shapes.get(inst.op, ()) if one[0] != "IdResult"]
        kinds: list[str] = []
        for word in inst.operands:
            if not expected:
                break
            kind = (expected[0] if expected[0][1] == "*" else expected.pop(0))[0]
            kinds.append(kind)
            expected[:0] = [(parameter, "") for parameter in self.parameters(kind, word)]
        return kinds
