"""Holds spvflow's verdict on modules with random slips against spirv-val's. Fails on a false error or a crash."""

import argparse
import multiprocessing
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from typing import Iterator, NamedTuple

from modules import VERSIONS, VULKANS, Grammar, Module, instructions_in
from shaders import random_shader
from slips import FAMILIES, slipped
from tools import Tools

SLIPS_OF_A_SHADER = 44
BATCH = 2000
MOST_SECONDS = 60
LONGEST_FILE = 40_000


class Case(NamedTuple):
    name: str
    family: str
    environment: str
    text: bytes
    complaint: str


class Maker:
    def __init__(self, tools: Tools, grammar: Grammar, files: list[Path], families: list[str]) -> None:
        self.families = families
        self.tools = tools
        self.grammar = grammar
        self.files = files

    def complaint(self, module: Module) -> str:
        return self.tools.complaint(module.text(), module.version, module.environment)

    def valid_module(self, random: Random) -> Module | None:
        if not self.files:
            module = random_shader(random)
            if complaint := self.complaint(module):
                sys.exit(f"the generator made an invalid module: {complaint}\n{module.text().decode()}")
            return module
        text = random.choice(self.files).read_text(errors="surrogateescape")
        stated = re.search(r"; Version: (1\.[0-6])", text)
        version = stated[1] if stated else random.choice(VERSIONS)
        plain = Module(instructions_in(text), version, "spv" + version)
        vulkan = replace(plain, environment=random.choice([name for name, most in VULKANS.items() if most >= version]))
        return next((one for one in [vulkan, plain][random.random() < 0.3:] if not self.complaint(one)), None)

    def send_cases(self, seed: int, parent: Connection) -> None:
        signal.alarm(MOST_SECONDS)
        random = Random(seed)
        module = self.valid_module(random)
        for step in range(SLIPS_OF_A_SHADER):
            family = self.families[step % len(self.families)]
            if module and (changed := slipped(random, self.grammar, module, family)):
                complaint = self.complaint(changed)
                parent.send(Case(f"{seed}-{step}.spvasm", family, changed.environment, changed.text(), complaint))
                # Harmless slips pile up, and lead to valid modules that no compiler would write.
                if not complaint and family != "syntax":
                    module = changed

    def cases(self, seed: int) -> Iterator[Case]:
        """From a process of its own, as spirv-val crashes on some modules."""
        ours, theirs = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.get_context("fork").Process(target=self.send_cases, args=(seed, theirs))
        child.start()
        theirs.close()
        try:
            while True:
                yield ours.recv()
        except EOFError:
            child.join()
        if child.exitcode == 1:
            sys.exit(f"seed {seed} failed")


def first_errors(spvflow: Path, folder: Path, environment: str, names: list[str]) -> dict[str, str | None]:
    """Of the files that have one; None for a file that spvflow could not check."""
    command = [str(spvflow), "check", "--format=concise", f"--target-env={environment}", *names]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=MOST_SECONDS * 10)
    if done.returncode in (0, 1):
        return {line.split(":")[0]: line for line in reversed(done.stdout.split("\n")) if ": error[" in line}
    if len(names) == 1:
        return {names[0]: None}
    halves = [first_errors(spvflow, folder, environment, half) for half in (names[::2], names[1::2])]
    return halves[0] | halves[1]


class Tally:
    def __init__(self, spvflow: Path, kept: Path) -> None:
        self.spvflow = spvflow
        self.kept = kept
        self.counts: dict[str, Counter[str]] = {family: Counter() for family in [*FAMILIES, "all"]}
        self.missed: Counter[str] = Counter()

    def keep(self, kind: str, case: Case) -> Path:
        path = self.kept / kind / case.name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(case.text)
        return path

    def add(self, cases: list[Case]) -> None:
        errors: dict[str, str | None] = {}
        with tempfile.TemporaryDirectory() as folder:
            for case in cases:
                Path(folder, case.name).write_bytes(case.text)
            for environment in {case.environment for case in cases}:
                names = [case.name for case in cases if case.environment == environment]
                errors |= first_errors(self.spvflow, Path(folder), environment, names)
        for case in cases:
            error = errors.get(case.name, "")
            wrong = error is None or bool(error and not case.complaint)
            if wrong:
                print(f"{self.keep('wrong', case).parent}/{error or case.name + ': spvflow failed'}", flush=True)
            if case.complaint and not error:
                complaint = re.sub(r"'[^']*'|\b\d+\b", "_", case.complaint)[:120]
                self.missed[complaint] += 1
                if self.missed[complaint] == 1:
                    self.keep("missed", case._replace(text=case.text + f"; {complaint}\n".encode()))
            for family in (case.family, "all"):
                self.counts[family].update(modules=1, refused=bool(case.complaint), wrong=wrong,
                                           caught=bool(case.complaint and error), vulkan=case.environment in VULKANS)

    def print(self) -> None:
        print("| Slips in | Modules | Refused | Caught | False errors |\n|---|---|---|---|---|")
        for family, count in self.counts.items():
            share = count["caught"] / max(1, count["refused"])
            print(f"| {family} | {count['modules']:,} | {count['refused']:,} | {share:.1%} | {count['wrong']} |")
        print(f"\n{self.counts['all']['vulkan']:,} were for Vulkan. Most often missed:")
        for complaint, times in self.missed.most_common(40):
            print(f"{times:6} {complaint}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spvflow", type=Path, required=True)
    parser.add_argument("--tools", type=Path, required=True, help="where SPIRV-Tools is installed")
    parser.add_argument("--headers", type=Path, required=True, help="where SPIRV-Headers is installed")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the modules that get another verdict")
    parser.add_argument("--count", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shaders", type=Path, help="a folder of .spvasm files to slip, in place of random shaders")
    parser.add_argument("--family", action="append", choices=FAMILIES, help="make slips only of this family")
    options = parser.parse_args()
    files = sorted(path for path in options.shaders.rglob("*.spvasm")
                   if path.stat().st_size <= LONGEST_FILE) if options.shaders else []
    maker = Maker(Tools(options.tools), Grammar(options.headers), files, options.family or list(FAMILIES))
    # Each child would otherwise make its own.
    for environment in [*VULKANS, *("spv" + version for version in VERSIONS)]:
        maker.tools.context(environment)
    tally = Tally(options.spvflow.resolve(), options.keep)
    seed = options.seed
    while (left := options.count - tally.counts["all"]["modules"]) > 0:
        cases: list[Case] = []
        while len(cases) < min(left, BATCH):
            cases += maker.cases(seed)
            seed += 1
        tally.add(cases[:left])
    print(f"Against SPIRV-Tools {maker.tools.version}, from seeds {options.seed} to {seed - 1}:\n")
    tally.print()
    return 1 if tally.counts["all"]["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
