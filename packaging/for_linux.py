"""A tar.gz that runs from wherever it is unpacked, and a .deb of the same tree."""

import re
import shutil
import tarfile
from pathlib import Path

from runtime import START, Target, assemble, draw_icon
from workshop import DIST, OLDEST_GLIBC, PYTHON, ROOT, SUMMARY, VERSION, WORK, fresh, run, write

TOOLS = ("dpkg-deb", "strip")
ARCHIVE = DIST / f"mlstudio-{VERSION}-linux-x86_64.tar.gz"
DEB = DIST / f"mlstudio_{VERSION}_amd64.deb"
DEPENDS = (
    f"libc6 (>= {OLDEST_GLIBC}), libstdc++6, zlib1g, libgl1, libegl1, libfontconfig1, libdbus-1-3, "
    "libglib2.0-0, libxkbcommon-x11-0, libx11-xcb1, libxcb-randr0, libxcb-render0, libxcb-xfixes0, "
    "libxcb-shm0, libxcb-sync1"
)

_LIBRARIES = ["bz2.so.1.0", "expat.so.1", "ffi.so.8", "lzma.so.5", "z.so.1"]
_FOR_QT = ["cursor", "icccm", "image", "keysyms", "render-util", "shape", "util"]
_TARGET = Target(
    "linux-64",
    f"x86_64-manylinux_{OLDEST_GLIBC.replace('.', '_')}",
    f"lib/python{PYTHON}",
    {f"bin/python{PYTHON}": "bin"}
    | {f"lib/lib{name}": "lib" for name in _LIBRARIES}
    | {f"lib/libxcb-{name}.so.?": "xcb" for name in _FOR_QT},
)
_LAUNCHER = f"""#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/runtime/bin/python{PYTHON}" {START} "$@"
"""
_DESKTOP_ENTRY = f"""[Desktop Entry]
Type=Application
Name=ML Studio
Comment={SUMMARY}
Comment[zh_CN]=动手学习机器学习
Comment[zh_TW]=動手學習機器學習
Exec=mlstudio %f
Icon=mlstudio
Categories=Education;Math;
MimeType=application/x-mlstudio;
StartupWMClass=mlstudio
"""
_FILE_TYPE = """<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mlstudio">
    <comment>ML Studio scene</comment>
    <comment xml:lang="zh_CN">ML Studio 场景</comment>
    <comment xml:lang="zh_TW">ML Studio 場景</comment>
    <icon name="mlstudio"/>
    <glob pattern="*.mlstudio"/>
  </mime-type>
</mime-info>
"""
_CONTROL = """Package: mlstudio
Version: {version}
Architecture: amd64
Maintainer: The ML Studio contributors
Section: education
Priority: optional
Installed-Size: {kilobytes}
Depends: {depends}
Description: {summary}
 An offline desktop studio in English and Chinese, with its own Python.
"""


def build(quick: bool) -> list[Path]:
    system = fresh(WORK / "linux")
    tree = system / "opt/mlstudio"
    _make_tree(tree)
    _add_to_desktop(system)
    for path in (system, *system.rglob("*")):  # readable by all, whatever the builder's umask
        path.chmod(0o755 if path.is_dir() or path.stat().st_mode & 0o100 else 0o644)
    with tarfile.open(ARCHIVE, "w:gz", compresslevel=1 if quick else 6) as archive:
        archive.add(tree, ARCHIVE.name.removesuffix(".tar.gz"), filter=_without_owner)
    (system / "usr/bin/mlstudio").symlink_to("/opt/mlstudio/mlstudio")
    compression = ("-Zgzip", "-z1") if quick else ("-Zxz", "-z2")
    run("dpkg-deb", "--root-owner-group", *compression, "--build", system, DEB)
    return [ARCHIVE, DEB]


def _make_tree(tree: Path) -> None:
    site, runtime = assemble(_TARGET, tree), tree / "runtime"
    # Not the libraries that wheels bring along, some of which stripping damages.
    patterns = ("bin/*", "lib/*.so*", "xcb/*", "**/*.cpython-*.so")
    run("strip", "--strip-unneeded", *(path for glob in patterns for path in runtime.glob(glob)))
    _use_system_cursors(runtime / "xcb/libxcb-cursor.so.0")
    shutil.copytree(runtime / "xcb", site / "PySide6/Qt/lib", dirs_exist_ok=True)
    shutil.rmtree(runtime / "xcb")
    write(tree / "mlstudio", _LAUNCHER, 0o755)


def _use_system_cursors(library: Path) -> None:
    """As published, it looks for the mouse pointer's themes under a placeholder for a prefix."""
    own = b"~/.local/share/icons:~/.icons:"
    wanted, code = own + b"/usr/share/icons:/usr/share/pixmaps", library.read_bytes()
    (found,) = re.findall(re.escape(own) + rb"[^\0]+", code)
    library.write_bytes(code.replace(found, wanted.ljust(len(found), b"\0")))


def _add_to_desktop(system: Path) -> None:
    share = system / "usr/share"
    fresh(system / "usr/bin")
    write(share / "applications/mlstudio.desktop", _DESKTOP_ENTRY)
    write(share / "mime/packages/mlstudio.xml", _FILE_TYPE)
    draw_icon(share / "icons/hicolor/256x256/apps/mlstudio.png")
    scalable = fresh(share / "icons/hicolor/scalable/apps")
    shutil.copy(ROOT / "resources/icons/app.svg", scalable / "mlstudio.svg")
    others = "\nThe licences of the bundled libraries are in /opt/mlstudio/licences.\n"
    write(share / "doc/mlstudio/copyright", (ROOT / "LICENSE").read_text("utf-8") + others)
    kilobytes = sum(-(-path.stat().st_size // 1024) for path in system.rglob("*"))
    control = _CONTROL.format(
        version=VERSION, kilobytes=kilobytes, depends=DEPENDS, summary=SUMMARY
    )
    write(system / "DEBIAN/control", control)


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry
