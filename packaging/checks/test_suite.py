"""The project's tests, on the Linux package's own Python and libraries, pruned as they are."""

import subprocess

from for_linux import ARCHIVE
from workshop import PINS, ROOT, WORK, fresh, uv, write


def test_the_suite_passes_on_the_pinned_versions():
    folder = fresh(WORK / "check-suite")
    subprocess.run(["tar", "-xf", ARCHIVE, "-C", folder], check=True)
    (bundled,) = folder.glob("*/runtime/bin/*")
    uv("venv", "--system-site-packages", folder / "venv", interpreter=bundled)
    python = folder / "venv/bin/python"
    # This fails if the pins do not meet the project's requirements.
    wanted = ("-r", ROOT / "pyproject.toml", "--extra", "dev", *PINS["wheels"])
    uv("pip", "install", *wanted, interpreter=python)
    uv("pip", "uninstall", *PINS["wheels"], interpreter=python)  # the package's copies remain
    write(next(folder.glob("venv/lib/*/site-packages")) / "checkout.pth", f"{ROOT}\n")
    tests = [python, "-m", "pytest", "-q", "-n", "auto", "-p", "no:cacheprovider", "--tb=short"]
    assert subprocess.run(tests, cwd=ROOT).returncode == 0
