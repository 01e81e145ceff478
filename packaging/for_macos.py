"""An application for Apple Silicon, in a zip."""

import plistlib
import shutil
import struct
from pathlib import Path

from runtime import START, Target, assemble, draw_icon
from workshop import DIST, OLDEST_MACOS, PYTHON, VERSION, WORK, fresh, write

TOOLS = ()
ARCHIVE = DIST / f"mlstudio-{VERSION}-macos-arm64.zip"

_LIBRARIES = ["bz2", "expat.1", "ffi.8", "lzma.5", "z.1"]
_TARGET = Target(
    "osx-arm64",
    "aarch64-apple-darwin",
    f"lib/python{PYTHON}",
    {f"bin/python{PYTHON}": "bin"} | {f"lib/lib{name}.dylib": "lib" for name in _LIBRARIES},
)
_LAUNCHER = f"""#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/../Resources/runtime/bin/python{PYTHON}" {START} "$@"
"""
_ABOUT = {
    "CFBundleName": "ML Studio",
    "CFBundleIdentifier": "org.mlstudio.mlstudio",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "mlstudio",
    "CFBundleIconFile": "mlstudio.icns",
    "CFBundleVersion": VERSION,
    "CFBundleShortVersionString": VERSION,
    "CFBundleLocalizations": ["en", "zh_CN", "zh_TW"],
    "LSApplicationCategoryType": "public.app-category.education",
    "LSMinimumSystemVersion": OLDEST_MACOS,
    # A script has no architecture, and macOS would otherwise ask for Rosetta.
    "LSArchitecturePriority": ["arm64"],
    "LSRequiresNativeExecution": True,
    "NSHighResolutionCapable": True,
}
_UNIVERSAL, _ARM64 = bytes.fromhex("cafebabe"), 0x0100000C


def build(quick: bool) -> list[Path]:
    folder = fresh(WORK / "macos")
    contents = folder / "ML Studio.app/Contents"
    for path in assemble(_TARGET, contents / "Resources").rglob("*"):
        if path.is_file():
            _drop_intel(path)
    draw_icon(contents / "Resources/mlstudio.icns")
    write(contents / "MacOS/mlstudio", _LAUNCHER, 0o755)
    (contents / "Info.plist").write_bytes(plistlib.dumps(_ABOUT))
    shutil.make_archive(str(ARCHIVE.with_suffix("")), "zip", folder)
    return [ARCHIVE]


def _drop_intel(path: Path) -> None:
    """Qt's files hold code for two processors. Each half has its own signature."""
    code = path.read_bytes()
    if code.startswith(_UNIVERSAL):
        halves = struct.iter_unpack(">5I", code[8 : 8 + 20 * int.from_bytes(code[4:8])])
        start, size = next(half[2:4] for half in halves if half[0] == _ARM64)
        path.write_bytes(code[start : start + size])
