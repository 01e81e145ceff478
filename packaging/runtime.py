"""What every package holds: Python, the pinned wheels and ML Studio, with their licences.

Nothing is frozen, so the source can be read and Qt's libraries can be replaced.
"""

import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from workshop import HERE, PINS, ROOT, WORK, conda_packages, fresh, python, remove, run, uv

START = "-I -m mlstudio_start"  # what every launcher gives to Python

_UNUSED_MODULES = (
    "_crypt _ctypes_test _curses _curses_panel _dbm _hashlib _msi _sqlite3 _ssl _test* _tkinter "
    "_uuid _xx* nis readline xx*"
)
_UNUSED_STANDARD = (
    "config-3* curses ensurepip idlelib lib2to3 pydoc_data sqlite3 test tkinter turtle* venv"
)
_UNUSED_IN_WHEELS = (
    "bin *.whl **/tests **/*.pyi **/*.pxd **/*.pyx **/*.tp **/*.h **/*.cpp **/*.lib **/*.a "
    "joblib/test "
    "pyqtgraph/examples pyqtgraph/opengl pyqtgraph/flowchart pyqtgraph/console pyqtgraph/dockarea "
    "pyqtgraph/jupyter pyqtgraph/icons/peegee PIL/_avif.* PIL/_imagingft.* "
    "*/libavif* */libfreetype* */libharfbuzz* PIL/.dylibs/libavif* "  # Pillow only writes GIFs
    "shiboken6/*140*.dll"  # Microsoft's runtime, of which Python's folder has a newer copy
)
# Only a student's own model could import these, so they keep their source and get no bytecode.
_UNCOMPILED = (
    r"scipy/(signal|odr|fftpack)/|narwhals/_(arrow|dask|duckdb|ibis|polars|spark_like|sql)/"
    r"|sklearn/(datasets|feature_extraction|feature_selection|gaussian_process|semi_supervised)/"
    r"|scipy/(_external/(cobyqa|pyprima)|special/_precompute)/|sklearn/(impute|inspection)/"
    r"|PIL/(?!Gif|Png)\w+ImagePlugin|/(xmlrpc|wsgiref|http|xml/dom)/"
    r"|python3\.\d+/(_pydecimal|_pyio|_pydatetime|doctest|pdb|mailbox)\.py"
)
# pyqtgraph imports OpenGL and Test, although ML Studio uses neither.
_QT_MODULES = "Core|Gui|Widgets|Svg|OpenGL|OpenGLWidgets|Test"
_QT_KEPT = re.compile(
    rf"""[^/]+\.py | support/.* | (lib)?pyside6\.abi3.* | Qt({_QT_MODULES})\.(pyd|abi3\.so)
    | Qt6({_QT_MODULES})\.dll
    | Qt/lib/(libQt6|Qt)({_QT_MODULES}|DBus|XcbQpa|WaylandClient)\..* | Qt/lib/libicu.*
    | (Qt/)?translations/qtbase_zh.*
    | (Qt/)?plugins/[^/]+/(lib)?(
        q(windows|xcb|cocoa|wayland-generic|offscreen|svg|svgicon|gif|jpeg|gtk3|xdgdesktopportal)
        | xdg-shell | adwaita | bradient | (compose|ibus)platforminputcontextplugin
    )\.\w+""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Target:
    conda: str  # the platform, as conda-forge names it
    wheels: str  # and as uv does
    standard: str  # where the standard library is
    binaries: dict[str, str]  # what else to take from the conda packages, and the folder for each


def assemble(target: Target, folder: Path) -> Path:
    """Make `runtime` and `licences` in `folder`, and return where the wheels went."""
    packages = conda_packages(target.conda, PINS["conda"][target.conda])
    standard = folder / "runtime" / target.standard
    _add_python(target, packages, folder / "runtime")
    site = fresh(standard / "site-packages")
    only_these = ("--no-deps", "--only-binary", ":all:", "--link-mode", "copy", *PINS["wheels"])
    uv("pip", "install", "--target", site, "--python-platform", target.wheels, *only_these)
    _prune(site)
    _add_studio(site)
    _add_licences(packages, site, folder / "licences")
    # An installed tree may be read-only, and archives round the times that Python would compare.
    options = ("--invalidation-mode", "unchecked-hash", "-x", _UNCOMPILED)
    run(python(), "-I", "-m", "compileall", "-qfj0", *options, "-s", folder, standard)
    return site


def draw_icon(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    run(python(), "-I", HERE / "icon.py", ROOT / "resources/icons/app.svg", path)
    return path


def _add_python(target: Target, packages: dict[str, Path], runtime: Path) -> None:
    interpreter = next(path for name, path in packages.items() if name.startswith("python-"))
    unused = shutil.ignore_patterns("__pycache__", *_UNUSED_STANDARD.split())
    shutil.copytree(interpreter / target.standard, runtime / target.standard, ignore=unused)
    for pattern, place in target.binaries.items():
        found = [path for package in packages.values() for path in package.glob(pattern)]
        if not found:
            raise SystemExit(f"No pinned package for {target.conda} holds {pattern}.")
        (runtime / place).mkdir(parents=True, exist_ok=True)
        for path in found:
            shutil.copy(path, runtime / place)
    for name in _UNUSED_MODULES.split():
        remove(runtime, f"DLLs/{name}.pyd", f"{target.standard}/lib-dynload/{name}.*")


def _prune(site: Path) -> None:
    remove(site, "*/licenses/*Qt-Commercial*")  # Qt is used under the LGPL
    remove(site, ".lock", *_UNUSED_IN_WHEELS.split())
    qt = site / "PySide6"
    for path in sorted(qt.rglob("*"), reverse=True):  # a folder comes after what it holds
        if path.is_dir():
            if not any(path.iterdir()):
                path.rmdir()
        elif not _QT_KEPT.fullmatch(path.relative_to(qt).as_posix()):
            path.unlink()


def _add_studio(site: Path) -> None:
    wheels = fresh(WORK / "wheel")
    uv("build", "--wheel", "--out-dir", wheels, ROOT)
    with zipfile.ZipFile(next(wheels.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    shutil.copy(HERE / "mlstudio_start.py", site)


def _add_licences(packages: dict[str, Path], site: Path, folder: Path) -> None:
    shutil.copytree(HERE / "licences", folder)
    shutil.copy(site / "mlstudio/resources/fonts/LICENSE.txt", folder / "interface-fonts.txt")
    for name, package in packages.items():
        shutil.copytree(package / "info/licenses", folder / name)
    for record in site.glob("*.dist-info"):
        if any(record.glob("licenses/*")):  # moved, for some are at the end of very long paths
            (record / "licenses").rename(folder / record.stem)
        for text in record.glob("LICENSE*"):
            (folder / record.stem).mkdir(exist_ok=True)
            shutil.copy(text, folder / record.stem)
