import json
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


def example(language, page=REFERENCE):
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


def test_the_pruning_example_gives_the_textbooks_figure_4_7():
    line = example("sh", (ROOT / "docs" / "families.md").read_text(encoding="utf-8"))
    command = [sys.executable, "-m", *shlex.split(line), "--json"]
    report = json.loads(subprocess.check_output(command, timeout=120))
    assert (report["root"]["attribute"], report["leaves"]) == ("脐部", 7)
    assert 1 - report["validation_loss"] == pytest.approx(0.714, abs=5e-4)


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
