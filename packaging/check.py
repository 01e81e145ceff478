"""Build the packages, then install and run them as a user would. It needs Debian, and root.

The parts are windows, linux, macos and suite (the tests, on the packages' own libraries).
"""

import argparse
import os
import subprocess
import sys

from build import build
from workshop import HERE, need, python

PARTS = {  # the system that each needs built, and its other tools
    "windows": ("windows", ("wine", "Xvfb", "xdotool")),
    "linux": ("linux", ("debootstrap", "Xvfb", "desktop-file-validate")),
    "macos": ("macos", ("unzip",)),
    "suite": ("linux", ()),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to pytest.")
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default all")
    parser.add_argument("--no-build", action="store_true", help="check what dist/ already holds")
    options, for_pytest = parser.parse_known_args()
    parts = options.parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    need("micromamba", *(tool for part in parts for tool in PARTS[part][1]))
    if "linux" in parts and os.geteuid():
        parser.error("the linux part needs root, to make a minimal Debian")
    if not options.no_build:
        for system in dict.fromkeys(PARTS[part][0] for part in parts):
            build(system)
    checks = [HERE / "checks" / f"test_{part}.py" for part in parts]
    return subprocess.run([python(), "-I", "-m", "pytest", *checks, *for_pytest]).returncode


if __name__ == "__main__":
    sys.exit(main())
