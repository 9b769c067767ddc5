"""A PEP 517 build backend that needs no package index. It compiles spvflow, or takes its wheel from `wheels=FOLDER`."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from wheels import ROOT, wheel_name, wheel_platform, write_wheel

INSTALL_TOOLS = (
    "sudo apt-get install g++ cmake ninja-build git nlohmann-json3-dev libasio-dev libfmt-dev "
    "libspdlog-dev libcli11-dev libtomlplusplus-dev libutfcpp-dev libpugixml-dev"
)


def _compile(folder: str) -> Path:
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
    return Path(folder) / "spvflow"


def _ready_made(folder: Path, wheel_directory: str) -> str:
    if not folder.is_absolute():
        raise SystemExit(f"wheels={folder} must be an absolute path, since pre-commit installs from its own folder")
    tag = wheel_platform(sysconfig.get_platform())
    wheel = folder / wheel_name(tag)
    if not wheel.is_file():
        raise SystemExit(f"there is no {wheel}; `./dev package` makes it")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    if config_settings and "wheels" in config_settings:
        return _ready_made(Path(config_settings["wheels"]).expanduser(), wheel_directory)
    with tempfile.TemporaryDirectory() as folder:
        return write_wheel(_compile(folder), re.sub(r"[-.]", "_", sysconfig.get_platform()), Path(wheel_directory))
