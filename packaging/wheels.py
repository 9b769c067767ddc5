"""Wraps the program in a wheel, which pip unpacks into the folder of its scripts."""

from __future__ import annotations

import argparse
import base64
import hashlib
import re
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"project\(spvflow VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
PACKAGE = f"spvflow-{VERSION}"
METADATA = f"""Metadata-Version: 2.1
Name: spvflow
Version: {VERSION}
Summary: A validator, linter and language server for SPIR-V
"""


def wheel_platform(platform: str) -> str:
    """For a static program, which on Linux runs with any C library. The platform is as sysconfig names it."""
    system, _, machine = platform.partition("-")
    if system == "linux":
        return f"manylinux_2_17_{machine}.manylinux2014_{machine}.musllinux_1_1_{machine}"
    return re.sub(r"[-.]", "_", platform)


def wheel_name(platform_tags: str) -> str:
    return f"{PACKAGE}-py3-none-{platform_tags}.whl"


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def _stand_ins(program: Path) -> dict[str, bytes]:
    """What takes the place of the links, which a wheel cannot hold."""
    folder = f"{PACKAGE}.data/data/libexec/spvflow"
    tools = ("spirv-as", "spirv-val", "spirv-dis")
    if program.suffix == ".exe":
        return {f"{folder}/{tool}.exe": program.read_bytes() for tool in tools}
    script = '#!/bin/sh\nexec "${{0%/*}}/../../bin/spvflow" {} "$@"\n'
    return {f"{folder}/{tool}": script.format(tool).encode() for tool in tools}


def write_wheel(program: Path, platform_tags: str, folder: Path) -> str:
    """The program's notices are beside it. Returns the wheel's name."""
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform_tags.split("."))
    notices = program.with_name("THIRD-PARTY-NOTICES.txt")
    files = {
        f"{PACKAGE}.data/scripts/{program.name}": program.read_bytes(),
        **_stand_ins(program),
        f"{PACKAGE}.dist-info/{notices.name}": notices.read_bytes(),
        f"{PACKAGE}.dist-info/METADATA": METADATA.encode(),
        f"{PACKAGE}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\n{tags}".encode(),
    }
    record = f"{PACKAGE}.dist-info/RECORD"
    files[record] = ("".join(_record_line(*file) for file in files.items()) + f"{record},,\n").encode()
    with zipfile.ZipFile(folder / wheel_name(platform_tags), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if ".data/" in name else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel_name(platform_tags)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("platform", help="such as linux-x86_64 or win-amd64")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    write_wheel(options.program, wheel_platform(options.platform), options.folder)
