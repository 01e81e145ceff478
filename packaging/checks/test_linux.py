"""The tar.gz and the .deb, run by an ordinary user of an old and minimal Debian."""

import re
import shutil
import subprocess

import lief
import pytest
from for_linux import ARCHIVE, DEB, DEPENDS
from inspection import FOREIGN, binaries_in, check_self_test, check_sum, check_tree, files_in
from workshop import OLDEST_GLIBC, WORK, fresh, write

RELEASE = "bullseye"
DEBIAN = WORK / f"debian-{RELEASE}"
HOME = "/home/student"
UNPACKED = f"{HOME}/课程 软件"


def inside(*command, user="0:0", **variables):
    variables |= {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": HOME, "LANG": "C.UTF-8"}
    apart = ["unshare", "--pid", "--fork", "--kill-child", f"--mount-proc={DEBIAN}/proc"]
    enter = [shutil.which("chroot"), f"--userspec={user}", DEBIAN]
    words = {"capture_output": True, "text": True, "timeout": 900}
    return subprocess.run([*apart, *enter, *command], env=variables, **words)


def student(*command, **variables):
    return inside(*command, user="1000:1000", **variables)


def succeeded(run):
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def home():
    """The system holds only what the .deb says it needs, and is kept for the next time."""
    stamp = DEBIAN / "depends"
    if not stamp.exists() or stamp.read_text() != DEPENDS:
        subprocess.run(["debootstrap", "--variant=minbase", RELEASE, fresh(DEBIAN)], check=True)
        satisfy = ("apt-get", "satisfy", "-y", "--no-install-recommends", DEPENDS)
        succeeded(inside(*satisfy, DEBIAN_FRONTEND="noninteractive"))
        write(stamp, DEPENDS)
    assert not [*DEBIAN.glob("usr/bin/python*"), *DEBIAN.glob("usr/lib/*/libxcb-cursor*")]
    assert {path.name[:6] for path in files_in(DEBIAN / "usr/share/fonts")} <= {"DejaVu", ".uuid"}
    shutil.chown(folder := fresh(DEBIAN / HOME[1:]), 1000, 1000)
    return folder


@pytest.fixture(scope="module")
def unpacked(home):
    shutil.copy(ARCHIVE, DEBIAN / "tmp")
    succeeded(student("mkdir", UNPACKED))
    succeeded(student("tar", "-xf", f"/tmp/{ARCHIVE.name}", "-C", UNPACKED))
    (folder,) = (DEBIAN / UNPACKED[1:]).iterdir()
    return folder


def test_the_archive_is_whole(unpacked):
    check_sum(ARCHIVE)
    check_tree(unpacked)


def test_nothing_needs_a_newer_c_library(unpacked):
    lief.logging.disable()
    newest = {}
    for path in binaries_in(unpacked, b"\x7fELF"):
        binary = lief.ELF.parse(path)
        for library in binary.symbols_version_requirement:
            for symbol in library.get_auxiliary_symbols():
                if match := re.fullmatch(r"(GLIBC|GLIBCXX)_([\d.]+)", symbol.name):
                    version = tuple(map(int, match[2].split(".")))
                    newest[match[1]] = max(newest.get(match[1], ()), version)
    print(newest)
    assert newest["GLIBC"] <= tuple(map(int, OLDEST_GLIBC.split(".")))
    assert newest["GLIBCXX"] <= (3, 4, 25)  # GCC 8's, which the systems with glibc 2.28 have


def test_every_extension_module_loads(unpacked):
    """Stripping or pruning might break one that only a student's own model imports."""
    folder = f"{UNPACKED}/{unpacked.name}"
    (interpreter,) = unpacked.glob("runtime/bin/*")
    load = "import ctypes, os, sys; [ctypes.CDLL(path, os.RTLD_LAZY) for path in sys.argv[1:]]"
    modules = [f"/{path.relative_to(DEBIAN)}" for path in unpacked.rglob("*.cpython-*.so")]
    assert modules
    succeeded(student(f"{folder}/runtime/bin/{interpreter.name}", "-I", "-c", load, *modules))


def test_the_archive_runs_and_leaves_nothing(home, unpacked, display):
    launcher, before = f"{UNPACKED}/{unpacked.name}/mlstudio", files_in(home)
    check_self_test(student(launcher, "self-test", DISPLAY=display, **FOREIGN))
    check_self_test(student(launcher, "self-test"), on_screen=False)
    assert not [path for path in files_in(home) - before if ".cache" not in path.parts]


def test_the_deb_installs_runs_and_goes(home, display):
    check_sum(DEB)
    shutil.copy(DEB, DEBIAN / "tmp")
    succeeded(inside("dpkg", "--install", f"/tmp/{DEB.name}"))
    try:
        check_tree(DEBIAN / "opt/mlstudio")
        entry = DEBIAN / "usr/share/applications/mlstudio.desktop"
        subprocess.run(["desktop-file-validate", entry], check=True)
        assert "*.mlstudio" in (DEBIAN / "usr/share/mime/packages/mlstudio.xml").read_text()
        assert any(DEBIAN.glob("usr/share/icons/hicolor/*/apps/mlstudio.*"))
        check_self_test(student("mlstudio", "self-test", DISPLAY=display, **FOREIGN))
    finally:
        succeeded(inside("dpkg", "--purge", "mlstudio"))
    assert not (DEBIAN / "opt/mlstudio").exists()
