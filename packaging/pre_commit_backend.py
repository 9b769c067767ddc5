"""A PEP 517 build backend that compiles spvflow and wraps the program in a wheel, with no package index."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INSTALL_TOOLS = (
    "sudo apt-get install g++ cmake ninja-build spirv-headers nlohmann-json3-dev libasio-dev libfmt-dev "
    "libspdlog-dev libcli11-dev libtomlplusplus-dev"
)


def _compile(folder: str) -> bytes:
    if not shutil.which("cmake") or not shutil.which(os.environ.get("CXX", "c++")):
        raise SystemExit(f"spvflow needs CMake and a C++20 compiler. On Debian or Ubuntu, run:\n  {INSTALL_TOOLS}")
    # Make would compile the libraries one after another.
    generator = ["-GNinja"] if shutil.which("ninja") else []
    for arguments in (
        ["-S", str(ROOT), "-B", folder, "-DSPVFLOW_TESTS=OFF", *generator],
        ["--build", folder, "--target", "spvflow", "--parallel", str(os.cpu_count() or 1)],
    ):
        if subprocess.run(["cmake", *arguments], check=False).returncode != 0:
            raise SystemExit(f"spvflow could not be built; see above. All that it needs comes with:\n  {INSTALL_TOOLS}")
    return (Path(folder) / "spvflow").read_bytes()


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    version = re.findall(r"project\(spvflow VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    package = f"spvflow-{version}"
    with tempfile.TemporaryDirectory() as folder:
        files = {
            f"{package}.data/scripts/spvflow": _compile(folder),
            f"{package}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: spvflow\nVersion: {version}\n".encode(),
            f"{package}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        }
    record = f"{package}.dist-info/RECORD"
    files[record] = ("".join(_record_line(*file) for file in files.items()) + f"{record},,\n").encode()
    wheel = f"{package}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            archive.writestr(entry, data)
    return wheel
