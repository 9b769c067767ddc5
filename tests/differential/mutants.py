"""Valid modules of every family, and what slips make of them, each with spirv-val's verdict."""

import multiprocessing
import re
import signal
import sys
from collections import Counter
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from typing import Iterator, NamedTuple

from modules import VERSIONS, VULKANS, Grammar, Module, instructions_in
from shaders import random_shader
from slips import SLIPS, slipped, with_other_word
from tools import Tools

RANDOM_SHADERS = "random shaders"
MOST_SECONDS = 60
# The kinds of slip that one module gets, in turn. Most of what differs between families is in their types.
ROUND = [*SLIPS, "types", "types", "types", "types", "words"]


class Mutant(NamedTuple):
    name: str
    family: str
    environment: str
    text: bytes  # empty if the slip is in the words
    binary: bytes  # empty if the text does not assemble
    complaint: str

    def files(self) -> dict[str, bytes]:
        return {self.name + suffix: form for suffix, form in [(".spvasm", self.text), (".spv", self.binary)] if form}


def read_family(tools: Tools, folder: Path) -> list[Module]:
    """Those of its modules that are valid with no option."""
    modules = []
    for path in sorted(folder.glob("*.spvasm")):
        text = path.read_text(errors="surrogateescape")
        named = re.search(r"; With --target-env (\S+)", text)
        environment = named[1] if named else "spv" + VERSIONS[-1]
        module = Module(instructions_in(text), tools.highest_version(environment), environment)
        if not tools.judge(module.text(), module.version, environment).complaint:
            modules.append(module)
    counts = Counter(inst for module in modules for inst in set(module.code))
    usual = frozenset(inst for inst, count in counts.items() if 2 * count > len(modules))
    return [replace(module, usual=usual) for module in modules]


class Mutator:
    def __init__(self, tools: Tools, grammar: Grammar, folder: Path) -> None:
        self.tools = tools
        self.grammar = grammar
        self.families = {family.name: modules for family in sorted(folder.iterdir())
                         if (modules := read_family(tools, family))}
        # Seeds take these in turn. A family with many modules comes more often.
        self.turns = [RANDOM_SHADERS] * 4 + [
            name for name, modules in self.families.items() for _ in range(1 + len(modules) // 20)]
        # Each child would otherwise make its own.
        for environment in [*VULKANS, *("spv" + version for version in VERSIONS)]:
            tools.context(environment)

    def mutants_of_seed(self, seed: int) -> Iterator[Mutant]:
        random = Random(seed)
        family = self.turns[seed % len(self.turns)]
        module = random_shader(random) if family == RANDOM_SHADERS else random.choice(self.families[family])
        valid = self.tools.judge(module.text(), module.version, module.environment)
        if valid.complaint:
            sys.exit(f"the generator made an invalid module: {valid.complaint}\n{module.text().decode()}")
        for step, kind in enumerate(ROUND):
            name = f"{seed}-{step}"
            if kind == "words":
                verdict = self.tools.validate(with_other_word(random, valid.binary), module.environment)
                yield Mutant(name, family, module.environment, b"", verdict.binary, verdict.complaint)
            elif changed := slipped(random, self.grammar, module, kind):
                text = changed.text()
                verdict = self.tools.judge(text, changed.version, changed.environment)
                yield Mutant(name, family, changed.environment, text, verdict.binary, verdict.complaint)
                # Harmless slips pile up, and lead to valid modules that no compiler would write.
                if not verdict.complaint and kind != "syntax":
                    module, valid = changed, verdict

    def send(self, seeds: range, parent: Connection) -> None:
        for seed in seeds:
            signal.alarm(MOST_SECONDS)
            parent.send(list(self.mutants_of_seed(seed)))

    def mutants(self, seeds: range) -> Iterator[Mutant]:
        """From a child process, as spirv-val crashes on some modules. A seed on which it does is left out."""
        while seeds:
            ours, theirs = multiprocessing.Pipe(duplex=False)
            child = multiprocessing.get_context("fork").Process(target=self.send, args=(seeds, theirs))
            child.start()
            theirs.close()
            try:
                while True:
                    seeds = seeds[1:]
                    yield from ours.recv()
            except EOFError:
                child.join()
            if child.exitcode == 1:
                sys.exit(f"seed {seeds.start - 1} failed")
