"""The pipelines to compare: those of cases.txt, and random pairs of stages."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random


@dataclass
class Case:
    name: str
    without: list[str] = field(default_factory=list)  # features and extensions
    sources: dict[str, str] = field(default_factory=dict)  # GLSL, by stage
    difference: str = ""  # why spvflow is meant to differ from the layers


def written_cases() -> list[Case]:
    """A case that turns something off is also tried with everything on."""
    cases = []
    for text in (Path(__file__).parent / "cases.txt").read_text().split("\n=== ")[1:]:
        head, *stages = text.split("\n--- ")
        heading, _, difference = head.partition("\n")
        name, *without = heading.split(" -")
        sources = {stage[:4]: stage[4:] for stage in stages}
        if without:
            cases.append(Case(name, [], sources))
        cases.append(Case(heading, without, sources, difference.strip()))
    return cases


_KINDS = {"float": "vec", "int": "ivec", "double": "dvec", "float16_t": "f16vec"}


@dataclass
class _Variable:
    location: int
    component: int
    kind: str
    count: int
    length: int  # of its array; 0 if it is none

    def words(self) -> int:
        return self.count * (2 if self.kind == "double" else 1)

    def slots(self) -> set[int]:
        step = (self.words() + 3) // 4
        return {
            (self.location + step * i) * 4 + self.component + n
            for i in range(self.length or 1)
            for n in range(self.words())
        }

    def is_legal(self) -> bool:
        is_aligned = self.kind != "double" or self.component % 2 == 0
        return is_aligned and (self.component == 0 or self.component + self.words() <= 4)

    def type(self) -> str:
        return self.kind if self.count == 1 else f"{_KINDS[self.kind]}{self.count}"

    def declaration(self, qualifier: str, name: str) -> str:
        component = f", component = {self.component}" if self.component else ""
        array = f"[{self.length}]" if self.length else ""
        return f"layout(location = {self.location}{component}) {qualifier} {self.type()} {name}{array};\n"


def _random_variable(rng: Random) -> _Variable:
    return _Variable(
        rng.randrange(8),
        rng.choice([0, 0, 1, 2, 3]),
        rng.choice(list(_KINDS)),
        rng.randint(1, 4),
        rng.choice([0, 0, 0, 2]),
    )


def _fitting(variables: list[_Variable]) -> list[_Variable]:
    """Those that GLSL takes beside the earlier ones: no component is used twice, and a location has one kind."""
    kept: list[_Variable] = []
    for new in variables:
        locations = {slot // 4 for slot in new.slots()}
        sharing = [old for old in kept if locations & {slot // 4 for slot in old.slots()}]
        if new.is_legal() and all(old.kind == new.kind and not old.slots() & new.slots() for old in sharing):
            kept.append(new)
    return kept


def random_case(seed: int) -> Case:
    rng = Random(seed)
    outputs = _fitting([_random_variable(rng) for _ in range(8)])
    inputs = [_Variable(**vars(output)) for output in outputs if rng.random() < 0.8]
    if inputs and rng.random() < 0.7:
        changed = rng.choice(["location", "component", "kind", "count", "length"])
        setattr(rng.choice(inputs), changed, getattr(_random_variable(rng), changed))
    inputs = _fitting(inputs)

    def use(number: int, variable: _Variable) -> str:
        return f"v{number}[0]" if variable.length else f"v{number}"

    vertex = "".join(one.declaration("out", f"v{n}") for n, one in enumerate(outputs))
    stores = "".join(f"{use(n, one)} = {one.type()}(1);" for n, one in enumerate(outputs))
    fragment = "".join(one.declaration("flat in", f"v{n}") for n, one in enumerate(inputs))
    loads = "".join(f" + float({use(n, one)})" for n, one in enumerate(inputs))
    return Case(
        f"random {seed}",
        sources={
            "vert": f"{vertex}void main() {{ {stores} }}\n",
            "frag": f"{fragment}layout(location = 0) out float c;\nvoid main() {{ c = 0.0{loads}; }}\n",
        },
    )
