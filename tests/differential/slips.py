"""One random change to a module, of a given kind. Many leave it valid, and only those can show a false error."""

import re
from array import array
from dataclasses import replace
from random import Random
from typing import Callable

from modules import VERSIONS, VULKANS, Grammar, Inst, Module

Test = Callable[[Inst], object]

HEADER_WORDS = 5
NUMBERS = "0 0 1 1 2 2 3 4 5 8 12 16 24 32 48 64 72 256 264 2147483647 4294967295".split()
ODD_WORDS = ["", "%", "=", "7", "-1", '"', '""', "None", "1.5", "0x10", "1e40", "010", "+1", "|", "; note", "\n", "!1"]
VENDOR_TAG = re.compile("[A-Z]{2}$")
LAYOUTS = "Offset ArrayStride MatrixStride RowMajor ColMajor Block BufferBlock".split()
INTERFACES = "Location Component Flat NoPerspective Centroid Sample Patch Index Invariant BuiltIn".split()
RESOURCES = "DescriptorSet Binding InputAttachmentIndex NonWritable NonReadable".split()
STORAGES = "Function Private Workgroup Input Output Uniform UniformConstant StorageBuffer PushConstant".split()
DECLARING_CLASSES = "Annotation Control-Flow Debug Extension Mode-Setting Type-Declaration".split()
# What may come first in a module, in its order.
SECTIONS = ["OpCapability", "OpExtension", "OpExtInstImport", "OpMemoryModel", "OpEntryPoint", "OpExecutionMode",
            "OpString OpSource OpName OpMemberName OpModuleProcessed", "OpDecorat OpMemberDecorate OpGroup"]


class NothingFits(Exception):
    pass


def named(names: str) -> Test:
    return lambda inst: inst.op in names.split()


def decorating(kinds: list[str]) -> Test:
    return lambda inst: inst.op in ("OpDecorate", "OpMemberDecorate") and set(inst.operands[1:3]) & set(kinds)


def anything(inst: Inst) -> bool:
    return True


def is_type(inst: Inst) -> bool:
    return inst.op.startswith("OpType")


class Slip:
    def __init__(self, random: Random, grammar: Grammar, module: Module) -> None:
        self.random = random
        self.grammar = grammar
        self.module = module
        self.code = list(module.code)

    def place(self, test: Test) -> int:
        places = [at for at, inst in enumerate(self.code) if test(inst)]
        if not places:
            raise NothingFits
        unusual = [at for at in places if self.code[at] not in self.module.usual]
        return self.random.choice(unusual if unusual and self.random.random() < 0.7 else places)

    def id_of(self, test: Test) -> str:
        return self.code[self.place(lambda inst: inst.result and test(inst))].result

    def definition(self, name: str) -> Inst:
        return self.module.definitions.get(name, Inst("", "", ()))

    def type_of(self, inst: Inst) -> str:
        return inst.operands[0] if self.grammar.has_type(inst) else ""

    def operand(self, at: int, test: Callable[[str], object]) -> int:
        positions = [position for position, word in enumerate(self.code[at].operands) if test(word)]
        if not positions:
            raise NothingFits
        return self.random.choice(positions)

    def fresh(self) -> str:
        return f"%new{self.random.randrange(10**6)}"

    def declare(self, op: str, *operands: str) -> None:
        last = next(i for i, names in enumerate(SECTIONS) if op.startswith(tuple(names.split())))
        earlier = tuple(" ".join(SECTIONS[:last + 1]).split())
        at = next((at for at, inst in enumerate(self.code) if not inst.op.startswith(earlier)), len(self.code))
        self.code.insert(at, Inst("", op, operands))

    def enable(self, entry: dict[str, list[str]]) -> None:
        """Most often declares what a name needs, or the module would be refused for that alone."""
        if self.random.random() < 0.15:
            return
        if entry.get("extensions"):
            self.declare("OpExtension", f'"{self.random.choice(entry["extensions"])}"')
        if entry.get("capabilities"):
            capability = self.random.choice(entry["capabilities"])
            self.declare("OpCapability", capability)
            self.enable({"extensions": self.grammar.enumerants["Capability"][capability].get("extensions", [])})

    def common(self, names: list[str]) -> str:
        """A name, more often one of the core than of an extension."""
        name = self.random.choice(names)
        return self.random.choice(names) if VENDOR_TAG.search(name) else name

    def words_for(self, kind: str, needs: list[dict[str, list[str]]], name: str = "") -> list[str]:
        if kind in self.grammar.enumerants:
            name = name or self.common(list(self.grammar.enumerants[kind]))
            needs.append(self.grammar.enumerants[kind][name])
            return [name, *(word for one in self.grammar.parameters(kind, name) for word in self.words_for(one, needs))]
        if kind.startswith("Id"):
            return [self.id_of(named("OpConstant OpSpecConstant OpConstantComposite"))]
        return ['"text"' if kind == "LiteralString" else self.random.choice(NUMBERS)]

    def drop(self, test: Test) -> None:
        del self.code[self.place(test)]

    def move(self, test: Test) -> None:
        at = self.place(test)
        reach = self.random.choice([1, 3, 10, len(self.code)])
        self.code.insert(max(0, at + self.random.randint(-reach, reach)), self.code.pop(at))

    def copy(self, test: Test) -> None:
        at = self.place(test)
        inst = self.code[at]
        self.code.insert(at + self.random.choice([1, 1, 2, 9]), inst._replace(result=inst.result and self.fresh()))

    def insert(self, text: str) -> None:
        words = [self.id_of(is_type) if word == "TYPE" else self.id_of(anything) if word == "ID" else word
                 for word in text.split()]
        self.code.insert(self.place(anything), Inst(self.fresh() * ("TYPE" in text), words[0], tuple(words[1:])))

    def garble(self) -> None:
        at = self.place(anything)
        words = [self.code[at].result, "=" * bool(self.code[at].result), self.code[at].op, *self.code[at].operands]
        position = self.random.choice([position for position, word in enumerate(words) if word])
        word = words[position]
        cut = self.random.randrange(len(word))
        odd = self.random.choice(ODD_WORDS)
        words[position] = self.random.choice(
            [odd, f"{word} {odd}", word + odd, word[:cut] + word[cut + 1:], word.swapcase(), f"{word} {word}"])
        self.code[at] = Inst("", " ".join(words), ())

    def redefine(self) -> None:
        at = self.place(lambda inst: inst.result)
        self.code[at] = self.code[at]._replace(result=self.random.choice([self.fresh(), self.id_of(anything)]))

    def change_id(self, test: Test, old: Test, alike: Callable[[Inst, Inst], object]) -> None:
        at = self.place(test)
        position = self.operand(at, lambda word: word[:1] == "%" and old(self.definition(word)))
        before = self.definition(self.code[at].operands[position])
        # Most ids further off are not yet defined or do not dominate, which hides what else is wrong with them.
        near = {inst.result for inst in self.code[max(0, at - 25):at + 8 * (before.op == "OpLabel")]}
        far = self.random.random() < 0.5
        other = self.id_of(lambda inst: (far or inst.result in near) and inst != before and alike(before, inst))
        self.code[at] = self.code[at].with_operand(position, other)

    def is_value(self, inst: Inst) -> bool:
        return self.grammar.has_type(inst) and inst.op != "OpFunction"

    def change_value(self, test: Test, same_type: bool) -> None:
        self.change_id(test, self.is_value,
                       lambda old, new: self.is_value(new) and (self.type_of(old) == self.type_of(new)) == same_type)

    def change_type(self, test: Test) -> None:
        any_kind = self.random.random() < 0.5
        self.change_id(test, is_type, lambda old, new: is_type(new) and (any_kind or old.op == new.op))

    def change_label(self, test: Test) -> None:
        self.change_id(test, named("OpLabel"), lambda old, new: new.op == "OpLabel")

    def change_number(self, test: Test) -> None:
        at = self.place(test)
        position = self.operand(at, lambda word: word.isascii() and word.isdigit())
        near = max(0, int(self.code[at].operands[position]) + self.random.choice([-16, -8, -4, -1, 1, 2, 4, 8, 16]))
        number = self.random.choice([str(near), self.random.choice(NUMBERS)])
        self.code[at] = self.code[at].with_operand(position, number)

    def change_enumerant(self, test: Test) -> None:
        at = self.place(test)
        inst = self.code[at]
        kinds = self.grammar.kinds(inst)
        positions = [position for position, kind in enumerate(kinds) if kind in self.grammar.enumerants]
        if not positions:
            raise NothingFits
        position = self.random.choice(positions)
        needs: list[dict[str, list[str]]] = []
        words = self.words_for(kinds[position], needs)
        rest = inst.operands[position + 1 + len(self.grammar.parameters(kinds[position], inst.operands[position])):]
        if kinds[position] in self.grammar.masks and self.random.random() < 0.5:
            words[:1] = [f"{inst.operands[position]}|{words[0]}", *inst.operands[position + 1:]]
            rest = ()
        self.code[at] = inst._replace(operands=(*inst.operands[:position], *words, *rest))
        for entry in needs:
            self.enable(entry)

    def add_optional_operand(self) -> None:
        at = self.place(lambda inst: [one for one in self.grammar.shapes.get(inst.op, ())[-1:] if one[1]])
        needs: list[dict[str, list[str]]] = []
        words = self.words_for(self.grammar.shapes[self.code[at].op][-1][0], needs)
        self.code[at] = self.code[at]._replace(operands=(*self.code[at].operands, *words))
        for entry in needs:
            self.enable(entry)

    def change_opcode(self, test: Test) -> None:
        at = self.place(lambda inst: inst.op in self.grammar.opcodes and test(inst))
        inst = self.code[at]
        if inst.op == "OpExtInst" and len(inst.operands) > 2:
            names = [name for known in self.grammar.sets if inst.operands[2] in known
                     for name, count in known.items() if count == known[inst.operands[2]]]
            self.code[at] = inst.with_operand(2, self.random.choice(names or ["Sin"]))
            return
        any_class = self.random.random() < 0.3
        op = self.common([op for op, shape in self.grammar.shapes.items() if shape == self.grammar.shapes[inst.op]
                          and (any_class or self.grammar.class_of(op) == self.grammar.class_of(inst.op))])
        self.code[at] = inst._replace(op=op)
        self.enable(self.grammar.opcodes[op])

    def change_count(self, test: Test, width: int = 1) -> None:
        at = self.place(test)
        operands = self.code[at].operands
        operands = self.random.choice([operands[:-width], operands + operands[-width:]])
        self.code[at] = self.code[at]._replace(operands=operands)

    def swap_operands(self, test: Test) -> None:
        at = self.place(test)
        inst = self.code[at]
        first, second = (self.operand(at, lambda word: word[:1] == "%") for _ in range(2))
        self.code[at] = inst.with_operand(first, inst.operands[second]).with_operand(second, inst.operands[first])

    def end_block_otherwise(self) -> None:
        at = self.place(named("OpBranch OpBranchConditional OpSwitch OpReturn OpReturnValue OpKill OpUnreachable"))
        label = self.id_of(named("OpLabel"))
        self.code[at] = self.random.choice([Inst("", "OpReturn", ()), Inst("", "OpKill", ()),
                                            Inst("", "OpUnreachable", ()), Inst("", "OpBranch", (label,))])

    def retarget(self, vulkan: bool) -> None:
        environment, version = self.random.choice(list(VULKANS.items()))
        if vulkan:
            self.module = replace(self.module, environment=environment, version=min(version, self.module.version))
        else:
            version = self.random.choice(VERSIONS)
            self.module = replace(self.module, environment="spv" + version, version=version)

    def add(self, op: str, first: list[str], kind: str, name: str = "") -> None:
        needs: list[dict[str, list[str]]] = []
        words = self.words_for(kind, needs, name)
        takes_ids = op != "OpMemberDecorate" and any(word[0] == "%" for word in words)
        self.declare(op + "Id" * takes_ids, *first, *words)
        for entry in needs:
            self.enable(entry)

    def decorate(self, names: list[str], test: Test) -> None:
        target, name = self.id_of(test), self.common(names)
        members = len(self.definition(target).operands) * (self.definition(target).op == "OpTypeStruct")
        if members and self.random.random() < 0.7:
            self.add("OpMemberDecorate", [target, str(self.random.randrange(members))], "Decoration", name)
        else:
            self.add("OpDecorate", [target], "Decoration", name)

    def decorate_by_group(self) -> None:
        at = self.place(lambda inst: inst.op == "OpDecorate" and inst.operands)
        group, target = self.fresh(), self.code[at].operands[0]
        self.code[at:at + 1] = [self.code[at].with_operand(0, group), Inst(group, "OpDecorationGroup", ()),
                                Inst("", "OpGroupDecorate", (group, target))]

    def change_interface(self) -> None:
        at = self.place(lambda inst: inst.op == "OpEntryPoint")
        position = self.random.randint(3, max(3, len(self.code[at].operands)))
        more = (self.id_of(named("OpVariable")), *self.code[at].operands[position:position + 1])
        self.code[at] = self.code[at].with_operand(position, *self.random.choice([(), more]))

    def add_entry_point(self) -> None:
        entry = self.code[self.place(named("OpEntryPoint"))]
        model = self.random.choice(["Vertex", "GLCompute", *entry.operands[:1]])
        self.declare("OpEntryPoint", model, self.id_of(named("OpFunction")), '"other"', *entry.operands[3:])

    def change_storage(self) -> None:
        """For every pointer at once, so that the types still agree."""
        old = self.code[self.place(lambda inst: inst.op == "OpVariable" and len(inst.operands) > 1)].operands[1]
        new = self.random.choice(STORAGES)
        self.code = [inst._replace(operands=tuple(new if word == old else word for word in inst.operands))
                     if inst.op in ("OpVariable", "OpTypePointer") else inst for inst in self.code]

    def computes(self, inst: Inst) -> bool:
        return bool(inst.operands) and inst.op != "OpPhi" and (
            self.grammar.has_type(inst) or self.grammar.class_of(inst.op) not in DECLARING_CLASSES)


FLOW = named("OpBranch OpBranchConditional OpSwitch OpSelectionMerge OpLoopMerge")
BLOCKS = named("OpLabel OpBranch OpBranchConditional OpSwitch OpSelectionMerge OpLoopMerge OpReturn OpFunctionEnd")
PHIS = named("OpPhi")
ENTRIES = named("OpEntryPoint OpExecutionMode OpExecutionModeId")
DECORATIONS = named("OpDecorate OpMemberDecorate")
SETTINGS = named("OpCapability OpExtension")
DECORATED = named("OpVariable OpTypeStruct OpTypeArray OpTypeRuntimeArray")
HEADER = named("OpCapability OpExtension OpExtInstImport OpMemoryModel OpEntryPoint OpExecutionMode OpName OpSource "
               "OpString OpDecorate OpVariable OpFunctionParameter OpUndef OpLine")
STRAYS = ["OpNop", "OpNoLine", "OpLine ID 1 1", "OpUndef TYPE", "OpConstantNull TYPE", 'OpName ID "a"',
          'OpModuleProcessed "a"', 'OpSourceExtension "a"', 'OpMemberName ID 0 "a"', "OpCopyObject TYPE ID"]

SLIPS: dict[str, list[Callable[[Slip], None]]] = {
    "syntax": [Slip.garble],
    "ids": [Slip.redefine, lambda s: s.drop(lambda inst: inst.result), lambda s: s.move(s.is_value),
            lambda s: s.change_value(anything, True), lambda s: s.change_value(s.computes, True)],
    "control flow": [lambda s: s.change_label(FLOW), lambda s: s.change_label(FLOW), lambda s: s.swap_operands(FLOW),
                     lambda s: s.drop(BLOCKS), lambda s: s.move(BLOCKS), Slip.end_block_otherwise,
                     lambda s: s.change_enumerant(FLOW), lambda s: s.change_number(FLOW)],
    "phis": [lambda s: s.change_label(PHIS), lambda s: s.change_value(PHIS, True),
             lambda s: s.change_value(PHIS, False), lambda s: s.change_count(PHIS, 2), lambda s: s.move(PHIS),
             lambda s: s.copy(PHIS), lambda s: s.swap_operands(PHIS), lambda s: s.change_type(PHIS)],
    "kinds of id": [lambda s: s.change_id(anything, anything, lambda old, new: s.is_value(old) != s.is_value(new)),
                    lambda s: s.change_id(anything, anything, lambda _, new: not s.is_value(new) and not is_type(new))],
    "types": [lambda s: s.change_type(s.computes), lambda s: s.change_type(is_type),
              lambda s: s.change_value(s.computes, False), lambda s: s.change_value(s.computes, False),
              lambda s: s.change_opcode(s.computes), lambda s: s.change_opcode(s.computes),
              lambda s: s.change_number(is_type), lambda s: s.change_number(s.computes),
              lambda s: s.change_enumerant(is_type), lambda s: s.change_enumerant(s.computes),
              lambda s: s.change_count(s.computes), lambda s: s.swap_operands(s.computes), lambda s: s.copy(is_type),
              Slip.add_optional_operand, Slip.change_storage],
    "requirements": [lambda s: s.drop(SETTINGS), lambda s: s.change_enumerant(SETTINGS), lambda s: s.retarget(False),
                     lambda s: s.add("OpCapability", [], "Capability"), lambda s: s.change_enumerant(anything),
                     lambda s: s.declare("OpExtension", f'"{s.random.choice(s.grammar.extensions)}"')],
    "layout": [lambda s: s.move(HEADER), lambda s: s.move(is_type), lambda s: s.copy(HEADER), lambda s: s.drop(HEADER),
               lambda s: s.insert(s.random.choice(STRAYS)), lambda s: s.change_enumerant(named("OpMemoryModel"))],
    "entry points": [Slip.change_interface, Slip.add_entry_point, lambda s: s.drop(ENTRIES), lambda s: s.copy(ENTRIES),
                     lambda s: s.change_enumerant(ENTRIES), lambda s: s.change_number(ENTRIES),
                     lambda s: s.add("OpExecutionMode", [s.id_of(named("OpFunction"))], "ExecutionMode"),
                     lambda s: s.change_id(named("OpEntryPoint OpFunctionCall"), anything, lambda a, b: a.op == b.op)],
    "decorations": [lambda s: s.drop(DECORATIONS), lambda s: s.copy(DECORATIONS), Slip.decorate_by_group,
                    lambda s: s.change_number(DECORATIONS), lambda s: s.change_enumerant(DECORATIONS),
                    lambda s: s.change_id(DECORATIONS, anything, lambda old, new: old.op == new.op),
                    lambda s: s.decorate(list(s.grammar.enumerants["Decoration"]), anything),
                    lambda s: s.decorate(list(s.grammar.enumerants["Decoration"]), DECORATED)],
    "Vulkan": [lambda s: s.retarget(True), Slip.change_storage,
               lambda s: s.drop(decorating(LAYOUTS + INTERFACES + RESOURCES)),
               lambda s: s.change_number(decorating(["Offset"])), lambda s: s.change_number(named("OpConstant")),
               lambda s: s.change_number(decorating(LAYOUTS)), lambda s: s.change_number(decorating(INTERFACES)),
               lambda s: s.change_enumerant(decorating(["BuiltIn"])), lambda s: s.decorate(LAYOUTS, DECORATED),
               lambda s: s.decorate(INTERFACES + RESOURCES, DECORATED),
               lambda s: s.change_type(named("OpTypeStruct OpTypeArray OpTypeRuntimeArray OpTypePointer"))],
}


def with_other_word(random: Random, binary: bytes) -> bytes:
    """One word below the header gets a near value, another word's, or a flipped bit."""
    words = array("I", binary)
    at = random.randrange(HEADER_WORDS, len(words))
    others = [words[at] + 1, words[at] - 1, random.choice(words), words[at] ^ 1 << random.randrange(32)]
    words[at] = random.choice(others) % 2**32
    return words.tobytes()


def slipped(random: Random, grammar: Grammar, module: Module, kind: str) -> Module | None:
    """None if the module has nothing of that kind to get wrong."""
    if kind == "Vulkan" and module.environment not in VULKANS:
        return None
    for _ in range(8):
        slip = Slip(random, grammar, module)
        try:
            random.choice(SLIPS[kind])(slip)
        except NothingFits:
            continue
        if (result := replace(slip.module, code=slip.code)) != module:
            return result
    return None
