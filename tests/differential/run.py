"""Holds spvflow's verdict on modules with random slips against spirv-val's, as text and as binaries.

Fails on a false error, on a crash, and if too few of the refused modules have an error.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from modules import Grammar
from mutants import Mutant, Mutator
from tools import Tools

SEEDS_OF_A_BATCH = 200
MOST_SECONDS = 600
# The least share of the refused modules that have an error: of all, and of each family, where chance counts for more.
FLOOR = 0.99
FLOOR_OF_A_FAMILY = 0.9


def first_errors(spvflow: Path, folder: Path, environment: str, names: list[str]) -> dict[str, str | None]:
    """Of the files that have one; None for a file that spvflow could not check."""
    command = [str(spvflow), "check", "--format=concise", f"--target-env={environment}", *names]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=MOST_SECONDS)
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
        self.families: dict[str, Counter[str]] = defaultdict(Counter)
        self.total: Counter[str] = Counter()
        self.missed: Counter[str] = Counter()
        self.examples: dict[str, str] = {}

    def keep(self, kind: str, mutant: Mutant) -> Path:
        folder = self.kept / kind
        folder.mkdir(parents=True, exist_ok=True)
        for name, contents in mutant.files().items():
            (folder / name).write_bytes(contents)
        return folder

    def add(self, mutants: list[Mutant]) -> None:
        errors: dict[str, str | None] = {}
        names: dict[str, list[str]] = defaultdict(list)
        with tempfile.TemporaryDirectory() as folder:
            for mutant in mutants:
                for name, contents in mutant.files().items():
                    Path(folder, name).write_bytes(contents)
                    names[mutant.environment].append(name)
            for environment, its_names in names.items():
                errors |= first_errors(self.spvflow, Path(folder), environment, its_names)
        for mutant in mutants:
            self.count(mutant, {name: errors.get(name, "") for name in mutant.files()})

    def count(self, mutant: Mutant, errors: dict[str, str | None]) -> None:
        """A mutant is caught if each of its forms has an error, and wrong if either should have none."""
        wrong = [error or f"{name}: spvflow failed" for name, error in errors.items()
                 if error is None or (error and not mutant.complaint)]
        if wrong:
            print(f"{self.keep('wrong', mutant)}/{wrong[0]} [{mutant.environment}]", flush=True)
        caught = bool(mutant.complaint) and all(errors.values())
        if mutant.complaint and not caught:
            complaint = re.sub(r"'[^']*'|\b\d+\b", "_", mutant.complaint)[:120]
            self.missed[complaint] += 1
            if complaint not in self.examples:
                self.keep("missed", mutant)
                self.examples[complaint] = next(name for name, error in errors.items() if not error)
        for counts in (self.families[mutant.family], self.total):
            counts.update(modules=1, refused=bool(mutant.complaint), wrong=bool(wrong), caught=caught)

    def report(self) -> bool:
        """Whether all is well."""
        rows = [(family, counts, FLOOR_OF_A_FAMILY) for family, counts in sorted(self.families.items())]
        holds = not self.total["wrong"]
        print("| Family | Modules | Refused | Caught | False errors |\n|---|---|---|---|---|")
        for family, counts, floor in [*rows, ("All", self.total, FLOOR)]:
            share = counts["caught"] / max(1, counts["refused"])
            caught = f"{share:.1%}" + (f", below {floor:.0%}" if share < floor else "")
            print(f"| {family} | {counts['modules']:,} | {counts['refused']:,} | {caught} | {counts['wrong']} |")
            holds = holds and share >= floor
        print(f"\nMost often missed, each with an example in {self.kept / 'missed'}:")
        for complaint, times in self.missed.most_common(60):
            print(f"{times:6} {self.examples[complaint]}: {complaint}")
        return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spvflow", type=Path, required=True)
    parser.add_argument("--tools", type=Path, required=True, help="SPIRV-Tools as a shared library")
    parser.add_argument("--headers", type=Path, required=True, help="the include folder of SPIRV-Headers")
    parser.add_argument("--modules", type=Path, required=True, help="holds a folder of .spvasm files for each family")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the modules that get another verdict")
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tools = Tools(options.tools)
    mutator = Mutator(tools, Grammar(options.headers), options.modules)
    tally = Tally(options.spvflow.resolve(), options.keep)
    seed = options.seed
    while (left := options.count - tally.total["modules"]) > 0:
        tally.add(list(mutator.mutants(range(seed, seed + SEEDS_OF_A_BATCH)))[:left])
        seed += SEEDS_OF_A_BATCH
    print(f"Against SPIRV-Tools {tools.version}, from seeds {options.seed} to {seed - 1}:\n")
    return 0 if tally.report() else 1


if __name__ == "__main__":
    sys.exit(main())
