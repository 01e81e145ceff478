"""Build one system's packages into dist/.

Work trees and downloads go in build/, or in the folder that MLSTUDIO_BUILD names.
"""

import argparse
import hashlib
from pathlib import Path

import for_linux
import for_macos
import for_windows
from workshop import DIST, VERSION, need

SYSTEMS = {"windows": for_windows, "linux": for_linux, "macos": for_macos}


def build(system: str, quick: bool = False) -> None:
    need("micromamba", *SYSTEMS[system].TOOLS)
    DIST.mkdir(exist_ok=True)
    for package in SYSTEMS[system].build(quick):
        print(f"{package}  {package.stat().st_size / 1e6:.1f} MB", flush=True)
    lines = [
        f"{_digest(path)}  {path.name}\n" for path in sorted(DIST.glob(f"mlstudio*{VERSION}*"))
    ]
    (DIST / "SHA256SUMS").write_bytes("".join(lines).encode())


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("--quick", action="store_true", help="compress less, for trying things")
    build(**vars(parser.parse_args()))
