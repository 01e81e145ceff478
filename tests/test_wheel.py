"""The wheel is what pip installs, and what the installers are made from."""

import os
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import Distribution
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def names_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder) for path in files}


def test_it_holds_the_source_and_every_resource_and_nothing_else(site):
    resources = {"resources" / name for name in names_in(ROOT / "resources")}
    assert names_in(site / "mlstudio") == names_in(ROOT / "mlstudio") | resources
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["mlstudio"]


def test_it_passes_its_self_test_with_no_display_and_leaves_the_users_files_alone(site, tmp_path):
    def state():
        return {path: path.stat().st_mtime_ns for path in profile.rglob("*")}

    profile, scratch = tmp_path / "profile", tmp_path / "scratch"
    (profile / "mlstudio/unsaved/crashed").mkdir(parents=True)  # a real start would clear it away
    (profile / "mlstudio/mlstudio.ini").write_text("[General]\nlanguage=zh_TW\n")
    scratch.mkdir()
    before = state()
    # Its folder comes first on the path, before any install of the checkout.
    variables = {"PYTHONPATH": str(site), "PYTHONUTF8": "1", "TMPDIR": str(scratch)}
    variables |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(profile))
    blind = sys.platform == "linux"  # elsewhere there is always a display
    if blind:
        variables |= dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"), "")
    script = "import mlstudio.cli as cli; print(cli.__file__); raise SystemExit(cli.main())"
    run = subprocess.run(
        [sys.executable, "-c", script, "self-test"],
        cwd=tmp_path,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.startswith(str(site))
    assert run.stdout.count("\nPassed: ") == 7 and "numpy 2." in run.stdout
    assert ("drawn off screen" in run.stdout) == blind
    assert state() == before
    assert not list(scratch.iterdir())


def test_the_installers_pin_a_version_of_all_that_it_requires(site):
    pins = tomllib.loads((ROOT / "packaging/pins.toml").read_text(encoding="utf-8"))["wheels"]
    versions = dict(pin.split("==") for pin in pins)
    required = map(Requirement, Distribution.at(next(site.glob("*.dist-info"))).requires)
    for each in required:
        if not each.marker or each.marker.evaluate({"extra": ""}):
            assert versions[canonicalize_name(each.name)] in each.specifier
