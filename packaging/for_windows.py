"""A per-user installer, and a portable zip of the same tree."""

import io
import re
import shutil
import zipfile
from pathlib import Path

from runtime import START, Target, assemble, draw_icon
from workshop import DIST, HERE, VERSION, WORK, fresh, run, write

TOOLS = ("makensis",)
INSTALLER = DIST / f"mlstudio-{VERSION}-windows-x64-installer.exe"
PORTABLE = DIST / f"mlstudio-{VERSION}-windows-x64-portable.zip"

_BESIDE_PYTHON = ["python*.exe", "python3*.dll", "zlib.dll", "vcruntime140*.dll", "msvcp140*.dll"]
_TARGET = Target(
    "win-64",
    "x86_64-pc-windows-msvc",
    "Lib",
    dict.fromkeys(_BESIDE_PYTHON, ".")
    | {"DLLs/*.pyd": "DLLs"}
    | {f"Library/bin/{name}.dll": "DLLs" for name in ("ffi-8", "libbz2", "libexpat", "liblzma")},
)


def build(quick: bool) -> list[Path]:
    tree = fresh(WORK / "windows") / PORTABLE.stem
    assemble(_TARGET, tree)
    _add_command(tree)
    _makensis("launcher.nsi", VERSION, OUT=tree / "ML Studio.exe")
    shutil.make_archive(str(PORTABLE.with_suffix("")), "zip", tree.parent, tree.name)
    shutil.copy(HERE / "windows/user_path.py", tree / "runtime")
    make_installer(tree, VERSION, INSTALLER, quick)
    return [INSTALLER, PORTABLE]


def make_installer(tree: Path, version: str, out: Path, quick: bool) -> None:
    """Its uninstaller names each file, so that it can never take anything of the user's."""
    removals = WORK / "removals.nsh"
    lines = []
    for path in sorted(tree.rglob("*"), reverse=True):  # a folder comes after what it holds
        name = "\\".join(path.relative_to(tree).parts).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    write(removals, "".join(lines))
    _makensis("installer.nsi", version, OUT=out, TREE=tree, REMOVALS=removals, QUICK=quick)


def _add_command(tree: Path) -> None:
    """pip's kind of launcher: a program, a line that says where Python is, and a zipped script."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "import mlstudio_start\n")
    distlib = next((WORK / "tools").glob("**/site-packages/distlib"))
    line = b"#!<launcher_dir>\\..\\runtime\\python.exe -I\r\n"
    program = (distlib / "t64.exe").read_bytes() + line + script.getvalue()
    (fresh(tree / "bin") / "mlstudio.exe").write_bytes(program)
    licence = next(distlib.parent.glob("distlib-*/**/LICENSE*"))
    shutil.copy(licence, fresh(tree / "licences/distlib"))


def _makensis(script: str, version: str, **names: object) -> None:
    numbers = ".".join([*re.findall(r"\d+", version), "0", "0", "0"][:4])
    names |= {"VERSION": version, "NUMBERS": numbers, "START": START}
    names |= {"ICON": draw_icon(WORK / "mlstudio.ico"), "PANEL": draw_icon(WORK / "panel.bmp")}
    defined = [f"-D{name}={value}" for name, value in names.items()]
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defined, HERE / "windows" / script)
