"""What is asked of every package."""

import hashlib
import re
from fnmatch import fnmatch

from workshop import DIST, PINS

LARGEST_TREE = 380e6
# As another Python or Qt may leave them.
FOREIGN = dict.fromkeys(("PYTHONHOME", "PYTHONPATH", "QT_PLUGIN_PATH"), "/nowhere") | {
    "PYQTGRAPH_QT_LIB": "PyQt5"
}


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def binaries_in(folder, magic):
    for path in sorted(files_in(folder)):
        with path.open("rb") as file:
            if file.read(len(magic)) == magic:
                yield path


def among(name, patterns):
    return any(fnmatch(name, pattern) for pattern in patterns.split())


def check_sum(package):
    digest = hashlib.sha256(package.read_bytes()).hexdigest()
    assert f"{digest}  {package.name}" in (DIST / "SHA256SUMS").read_text().splitlines()
    print(f"{package.name}: {package.stat().st_size / 1e6:.1f} MB")


def check_tree(tree):
    """Its size, in whole blocks as on a disk, its licences and its source."""
    size = sum(-(-path.stat().st_size // 4096) * 4096 for path in tree.rglob("*"))
    print(f"Installed: {size / 1e6:.1f} MB")
    assert size <= LARGEST_TREE
    notice = (tree / "licences/README.txt").read_text(encoding="utf-8").lower()
    headings = " ".join(re.findall(r"(?m)^\S.*", notice))
    for pin in PINS["wheels"]:
        name = pin.partition("==")[0].removesuffix("-essentials").replace("-", "_")
        assert any(tree.glob(f"licences/{name}-*/*")) or name in headings, name
    for name in set(re.findall(r"(?i)(?:see|and|in) (\S+\.txt)", notice)):
        assert name in {path.name.lower() for path in (tree / "licences").iterdir()}
    assert any(tree.glob("runtime/**/site-packages/mlstudio/core/models/svm/algorithm.py"))


def check_self_test(run, on_screen=True):
    assert run.returncode == 0, run.stdout + run.stderr
    assert "This installation works." in run.stdout
    assert ("off screen" not in run.stdout) == on_screen
