"""Compares `spvflow check --pipeline --device` with the validation layers, which judge the same pipelines on lavapipe.

They agree on a pipeline if both accept it, or if both refuse it and the layers cite every VUID that spvflow does. The
layers may cite more, since they report one missing feature under several rules. An input that both lacks an output and
overlaps one of another type breaks two rules, and each side may cite either.
"""

import argparse
import copy
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from cases import Case, random_case, written_cases
from layers import Layers

_GLSL_EXTENSIONS = """
EXT_shader_explicit_arithmetic_types EXT_shader_16bit_storage EXT_shader_8bit_storage EXT_scalar_block_layout
EXT_shader_atomic_float EXT_shader_atomic_float2 EXT_shader_atomic_int64 EXT_shader_image_int64 EXT_nonuniform_qualifier
EXT_shader_subgroup_extended_types_int64 KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
KHR_shader_subgroup_rotate KHR_memory_scope_semantics ARB_shader_clock EXT_shader_realtime_clock EXT_null_initializer
EXT_spirv_intrinsics
""".split()

_NO_OUTPUT = "VUID-RuntimeSpirv-OpEntryPoint-08743"
_OTHER_TYPE = "VUID-RuntimeSpirv-OpEntryPoint-07754"

# Many other extensions need a window, or change what a pipeline must say.
_WANTED = re.compile(
    r"(?!.*(AMDX|Object|_object|wapchain))"
    r".*([sS]hader|[mM]aintenance[789]|[tT]ransform_?[fF]eedback"
    r"|[wW]orkgroup|[vV]ertex_?[iI]nput|Vulkan1|DeviceFeatures)"
)


def profile_of_lavapipe(prefix: Path, folder: Path, layers: Layers) -> dict[str, Any]:
    subprocess.run([prefix / "bin/vulkaninfo", "--json", "-o", folder / "whole.json"], check=True, capture_output=True)
    profile: dict[str, Any] = json.loads((folder / "whole.json").read_text())
    offered = profile["capabilities"]["device"]
    offered["extensions"] = {name: revision for name, revision in offered["extensions"].items() if _WANTED.match(name)}
    offered["features"] = {
        name: members
        for name, members in offered["features"].items()
        if _WANTED.match(name) and layers.structures.knows(name)
    }
    return profile


def reduced(profile: dict[str, Any], without: list[str]) -> dict[str, Any]:
    profile = copy.deepcopy(profile)
    offered = profile["capabilities"]["device"]
    for name in without:
        if name.startswith("VK_"):
            del offered["extensions"][name]
        else:
            (members,) = [members for members in offered["features"].values() if members.get(name)]
            members[name] = False
    return profile


def compiled(case: Case, prefix: Path, folder: Path) -> dict[str, Path]:
    binaries = {}
    for stage, source in case.sources.items():
        extensions = _GLSL_EXTENSIONS + (["EXT_mesh_shader"] if case.sources.keys() & {"task", "mesh"} else [])
        path = folder / f"shader.{stage}"
        path.write_text(
            "#version 460\n" + "".join(f"#extension GL_{name} : enable\n" for name in extensions) + source + "\n"
        )
        binaries[stage] = folder / f"{stage}.spv"
        # For Vulkan 1.3, glslang writes LocalSizeId for a size that can be specialized.
        version = "vulkan1.3" if "LocalSizeId" in case.name else "vulkan1.2"
        subprocess.run(
            [prefix / "bin/glslang", "-V", "--quiet", "--target-env", version, path, "-o", binaries[stage]], check=True
        )
    return binaries


def errors_of_spvflow(program: Path, profile: Path, binaries: list[Path]) -> dict[str, str]:
    """Each VUID with its message. The layers have one VUID for all that spirv-val refuses."""
    done = subprocess.run(
        [program, "check", "--format", "json", "--pipeline", "--device", profile, *binaries],
        capture_output=True,
        text=True,
    )
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return {
        found.get("vuid", "")
        if found["rule"] in ("stage-mismatch", "unsupported-by-device")
        else "VUID-VkShaderModuleCreateInfo-pCode-08737": found["message"]
        for file in json.loads(done.stdout)["files"]
        for found in file["diagnostics"]
        if found["severity"] == "error"
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spvflow", type=Path, required=True)
    parser.add_argument(
        "--prefix", type=Path, required=True, help="with lavapipe, the loader, the layers, vulkaninfo and glslang"
    )
    parser.add_argument("--random", type=int, default=300, help="how many random pairs of stages")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a part of the names of the cases to run")
    arguments = parser.parse_args()
    prefix = arguments.prefix.resolve()
    os.environ.update(
        VK_DRIVER_FILES=str(next((prefix / "share/vulkan/icd.d").glob("lvp*.json"))),
        VK_LAYER_PATH=str(prefix / "share/vulkan/explicit_layer.d"),
        VK_LAYER_CHECK_SHADERS_CACHING="0",
        VK_LAYER_ENABLE_MESSAGE_LIMIT="0",
        MESA_SHADER_CACHE_DISABLE="true",
    )
    layers = Layers(prefix)
    cases = written_cases() + [random_case(arguments.seed + n) for n in range(arguments.random)]
    tally: Counter[str] = Counter()
    cited: set[str] = set()
    devices = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        whole = profile_of_lavapipe(prefix, folder, layers)
        for case in (case for case in cases if arguments.only in case.name):
            profile, key = reduced(whole, case.without), tuple(case.without)
            if key not in devices:
                devices[key] = layers.create_device(profile["capabilities"]["device"])
            (folder / "device.json").write_text(json.dumps(profile))
            binaries = compiled(case, prefix, folder)
            theirs = layers.errors_of_pipeline(
                devices[key], {stage: path.read_bytes() for stage, path in binaries.items()}
            )
            ours = errors_of_spvflow(arguments.spvflow, folder / "device.json", list(binaries.values()))
            agree = bool(ours) == bool(theirs) and ours.keys() <= theirs.keys() | (
                {_NO_OUTPUT} if _OTHER_TYPE in theirs else set()
            )
            if agree == bool(case.difference) or (case.without and not theirs and not case.difference):
                tally["FAILED"] += 1
                print(f"{case.name}: {'no longer differs, or shows nothing' if agree else 'differs'}")
                for who, errors in (("layers", theirs), ("spvflow", ours)):
                    print(
                        "".join(f"  {who}: {vuid}: {text[:400]!r}\n" for vuid, text in errors.items()),
                        end="",
                        flush=True,
                    )
            else:
                tally["differ as meant" if case.difference else "both refuse" if ours else "both accept"] += 1
                cited |= ours.keys() & theirs.keys()
    print(
        ", ".join(f"{outcome}: {count}" for outcome, count in sorted(tally.items())) + f"; both cite {len(cited)} VUIDs"
    )
    return 1 if tally["FAILED"] or not tally else 0


if __name__ == "__main__":
    sys.exit(main())
