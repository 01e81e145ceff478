"""The installer and the portable zip, under Wine."""

import shutil

import lief
import pytest
from for_windows import INSTALLER, PORTABLE, make_installer
from inspection import FOREIGN, among, binaries_in, check_self_test, check_sum, check_tree, files_in
from wine import Wine, adapted
from workshop import VERSION, WORK, fresh, write

LARGEST_INSTALLER = 80e6
ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\mlstudio"
LONG_PATH = ";".join(rf"%USERPROFILE%\tools\{number}" for number in range(100))
OF_WINDOWS_10 = (
    "api-ms-win-* advapi32 authz bcrypt bcryptprimitives comdlg32 d3d9 d3d11 d3d12 dwmapi dwrite "
    "dxgi gdi32 imm32 iphlpapi kernel32 mpr netapi32 ntdll ole32 oleaut32 propsys rpcrt4 setupapi "
    "shell32 shlwapi user32 userenv uxtheme version winmm ws2_32 wtsapi32 comctl32 psapi "
    "uiautomationcore"
)


@pytest.fixture(scope="module")
def wine(display):
    wine = Wine(WORK / "wine", display)
    wine.create()
    yield wine
    wine.stop()


@pytest.fixture(scope="module")
def portable(wine):
    shutil.unpack_archive(PORTABLE, wine.drive / "U 盘")
    (folder,) = (wine.drive / "U 盘").iterdir()
    return folder


def install(wine, installer, folder=None):
    shutil.copy(installer, wine.drive / "installer.exe")
    place = f"/D={wine.name_of(folder)}".split(" ") if folder else []  # /D takes no quotes
    return wine.run(r"C:\installer.exe", "/S", *place).returncode


def test_the_downloads_are_whole_and_small(portable):
    check_sum(INSTALLER)
    check_sum(PORTABLE)
    check_tree(portable)
    assert INSTALLER.stat().st_size <= LARGEST_INSTALLER


def test_it_needs_nothing_but_windows(portable):
    """Wine has libraries, such as Visual C++'s, that a new Windows lacks."""
    binaries = {path: lief.PE.parse(path) for path in binaries_in(portable, b"MZ")}
    shipped = {path.name.lower() for path in binaries}
    needed = {library.name.lower() for binary in binaries.values() for library in binary.imports}
    assert not [n for n in needed - shipped if not among(n.removesuffix(".dll"), OF_WINDOWS_10)]
    windowed = lief.PE.OptionalHeader.SUBSYSTEM.WINDOWS_GUI  # so that no console opens
    assert binaries[portable / "ML Studio.exe"].optional_header.subsystem == windowed
    assert max(len(str(path.relative_to(portable))) for path in portable.rglob("*")) <= 150


def test_the_portable_copy_runs_and_is_never_installed_over(wine, portable):
    with adapted(portable):
        check_self_test(wine.run(portable / "bin/mlstudio.exe", "self-test", **FOREIGN))
        assert wine.run(portable / "ML Studio.exe", "self-test", **FOREIGN).returncode == 0
        assert wine.run(portable / "ML Studio.exe", "no such file").returncode == 2
    assert install(wine, INSTALLER, portable) == 2


def test_install_upgrade_and_uninstall(wine):
    folder = wine.drive / "课程 软件/ML Studio"
    wine.run("reg", "add", r"HKCU\Environment", "/v", "Path", "/d", LONG_PATH)
    environment = wine.registry(r"HKCU\Environment")
    assert LONG_PATH in environment

    assert install(wine, INSTALLER, folder) == 0
    installed, place = files_in(folder), wine.name_of(folder)
    check_tree(folder)
    (shortcut,) = wine.drive.glob("users/*/AppData/Roaming/**/Programs/ML Studio.lnk")
    assert rf"{LONG_PATH};{place}\bin" in wine.registry(r"HKCU\Environment")

    (profile,) = wine.drive.glob("users/*/AppData/Roaming/..")
    own = [folder / "作业 1.mlstudio", folder / "runtime/Lib/notes.txt"]
    own += [profile / "Roaming/mlstudio/mlstudio.ini", profile / "Local/mlstudio/lessons/kept"]
    for path in own:
        write(path, "[General]\n")

    with adapted(folder):
        path = {"WINEPATH": rf"{place}\bin"}  # Wine cuts a long PATH short
        check_self_test(wine.run("cmd", "/c", "mlstudio", "self-test", **path, **FOREIGN))
        save = "import sys; from mlstudio.core.scene import changes"
        save += "; from mlstudio.core.files import scenes"
        save += "; scenes.save_scene(changes.example(), sys.argv[1])"
        scene = r"C:\作业 1.mlstudio"
        assert not wine.run(folder / "runtime/python.exe", "-c", save, scene).returncode
        wine.double_click(scene)
        wine.wait_for_window("作业 1.*ML Studio")
        assert install(wine, INSTALLER) == 2, "It must not replace a program that is open."
        wine.stop()
        wine.double_click(wine.name_of(shortcut))
        wine.wait_for_window("ML Studio")
        wine.stop()
    assert files_in(folder) == installed | set(own[:2])
    kept = [path.read_bytes() for path in own]

    # Another version, with a file that this one lacks. Neither is told the folder.
    write(fresh(WORK / "other-version") / "runtime/obsolete.py", "")
    make_installer(WORK / "other-version", "0.0.1", other := WORK / "other-version.exe", True)
    assert install(wine, other, wine.drive / "installer.exe/no such folder") == 2
    assert install(wine, other) == 0
    assert '"0.0.1"' in wine.registry(ENTRY) and (folder / "runtime/obsolete.py").exists()
    assert install(wine, INSTALLER) == 0
    assert f'"{VERSION}"' in wine.registry(ENTRY)
    assert files_in(folder) == installed | set(own[:2])
    assert wine.registry(r"HKCU\Environment").count(place) == 1
    with adapted(folder):
        assert wine.run(folder / "ML Studio.exe", "self-test").returncode == 0

    wine.run(folder / "Uninstall ML Studio.exe", "/S")
    wine.wait()  # it goes on from a copy of itself
    assert set(folder.rglob("*")) == {*own[:2], folder / "runtime", folder / "runtime/Lib"}
    assert [path.read_bytes() for path in own] == kept
    assert not shortcut.exists()
    assert wine.registry(r"HKCU\Environment") == environment
    for key in (ENTRY, r"HKCU\Software\Classes\.mlstudio", r"HKCU\Software\Classes\mlstudio.scene"):
        assert wine.registry(key) is None
