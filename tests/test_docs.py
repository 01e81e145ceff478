import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mlstudio.core.base.paths import RESOURCES

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", REFERENCE, re.DOTALL)[1]


@pytest.mark.parametrize("line", example("sh").splitlines())
def test_the_command_line_examples_run(line, tmp_path):
    shutil.copy(RESOURCES / "datasets" / "iris.csv", tmp_path)
    command = [sys.executable, "-m", *shlex.split(line)]
    printed = subprocess.check_output(command, cwd=tmp_path, timeout=120)
    assert printed or (tmp_path / command[-1]).stat().st_size


def test_the_python_example_prints_what_it_says(profile):
    code = example("python")
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120)
    assert printed.splitlines() == re.findall(r"^print.*  # (.*)$", code, re.MULTILINE)


def test_the_models_page_is_what_the_declarations_say():
    page = runpy.run_path(str(ROOT / "packaging" / "make_docs.py"))["models_page"]()
    assert (ROOT / "docs" / "models.md").read_text(encoding="utf-8") == page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, section in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        assert (target := page.parent / name).exists(), name
        if section:
            assert f"# {section.replace('-', ' ')}\n" in target.read_text("utf-8").lower()
