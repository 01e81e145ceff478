"""The manual's model is added as a reader would add it: one folder, in a copy of the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def test_the_manual_s_folder_is_a_whole_model(tmp_path):
    shutil.copytree(ROOT / "mlstudio", tmp_path / "mlstudio")
    shutil.copytree(ROOT / "resources", tmp_path / "resources")
    page = (ROOT / "docs" / "adding-a-model.md").read_text(encoding="utf-8")
    folder = tmp_path / re.search(r"Make `(.*?)`", page)[1]
    folder.mkdir()
    files = re.findall(r"^`(\w+\.py)` .*?```python\n(.*?)```", page, re.DOTALL | re.MULTILINE)
    for name, source in files:
        (folder / name).write_text(source, encoding="utf-8")
    shutil.copytree(ROOT / "tests", tmp_path / "tests")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    checks = ["tests/core/models/test_contract.py", "tests/ui/manual_model.py"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-k", "nearest-mean or nearest_mean", *checks],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
    assert int(re.search(r"(\d+) passed", run.stdout)[1]) >= 7
