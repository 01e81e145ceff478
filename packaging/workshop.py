"""What building and checking share: folders, pins, and the running of tools."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
DIST = ROOT / "dist"
WORK = Path(os.environ.get("MLSTUDIO_BUILD") or ROOT / "build").resolve()
PINS = tomllib.loads((HERE / "pins.toml").read_text(encoding="utf-8"))
VERSION = re.findall(
    r'__version__ = "(.+)"', (ROOT / "mlstudio/core/base/version.py").read_text("utf-8")
)[0]
SUMMARY = "Learn machine learning by touching it"
PYTHON = "3.12"
OLDEST_GLIBC = "2.28"
OLDEST_MACOS = "12.3"

_SOURCES = {
    "micromamba": "install it as mamba.readthedocs.io describes; on macOS, brew install micromamba",
    "makensis": "sudo apt install nsis, brew install makensis or choco install nsis",
    "dpkg-deb": "build on Debian or Ubuntu, or install your system's dpkg package",
    "strip": "sudo apt install binutils",
    "unzip": "sudo apt install unzip",
    "wine": "sudo apt install wine wine64",
    "Xvfb": "sudo apt install xvfb",
    "xdotool": "sudo apt install xdotool",
    "debootstrap": "sudo apt install debootstrap debian-archive-keyring",
    "desktop-file-validate": "sudo apt install desktop-file-utils",
}
_ENVIRONMENT = {"UV_PYTHON_DOWNLOADS": "never", "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}


def need(*tools: str) -> None:
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        sys.exit("\n".join(f"{tool} is missing. To get it: {_SOURCES[tool]}" for tool in missing))


def run(*command: str | Path) -> None:
    if subprocess.run(command, env=os.environ | _ENVIRONMENT).returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def fresh(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def write(path: Path, text: str, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(mode)


def remove(folder: Path, *patterns: str) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def conda_packages(platform: str, specs: list[str]) -> dict[str, Path]:
    """Each package's folder as it was published: installing rewrites files, and breaks Apple's
    signatures."""
    prefix = WORK / "conda" / platform
    _create(prefix, "--platform", platform, "--no-deps", *specs)
    records = [json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json"))]
    return {f"{r['name']}-{r['version']}": Path(r["extracted_package_dir"]) for r in records}


@cache
def python() -> Path:
    """A Python for this machine, of the packages' version, with the pinned tools."""
    prefix, pins = WORK / "tools", WORK / "constraints.txt"
    program = prefix / ("python.exe" if os.name == "nt" else "bin/python")
    if not program.exists():
        _create(prefix, f"python={PYTHON}", "uv")
    write(pins, "\n".join(PINS["wheels"]))
    run(_uv(), "pip", "install", "-q", "--python", program, "-c", pins, *PINS["tools"])
    return program


def uv(*arguments: str | Path, interpreter: Path | None = None) -> None:
    run(_uv(), *arguments, "-q", "--python", interpreter or python())


def _uv() -> Path:
    return WORK / "tools" / ("Library/bin/uv.exe" if os.name == "nt" else "bin/uv")


def _create(prefix: Path, *arguments: str) -> None:
    fresh(prefix).rmdir()
    channel = ("--override-channels", "-c", "conda-forge")
    run("micromamba", "create", "-yq", "-r", WORK / "mamba", "-p", prefix, *channel, *arguments)
