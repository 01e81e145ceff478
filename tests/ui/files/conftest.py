import pytest
from PySide6.QtWidgets import QFileDialog

from mlstudio.ui.files import scene_writer


@pytest.fixture
def choose(monkeypatch):
    """Queues the names that the file dialogs return. With none left, they are cancelled."""
    names = []

    def answer(*arguments):
        return (str(names.pop(0)) if names else ""), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", answer)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", answer)
    return names.append


@pytest.fixture
def finish(qtbot):
    """Waits until a window has ended its openings, exports and writes."""

    def wait(studio):
        documents = studio.window.documents
        qtbot.waitUntil(lambda: documents.file_tasks.idle, timeout=60_000)
        documents.scene_writer.flush()

    return wait


@pytest.fixture(autouse=True)
def _eager_autosave(monkeypatch):
    monkeypatch.setattr(scene_writer, "AUTOSAVE_AFTER", 20)


@pytest.fixture
def table_file(tmp_path):
    path = tmp_path / "西瓜 3.0.csv"
    rows = (f"{k % 7 - 3.5},{k % 5 + k % 2 - 0.25},{k % 3}.5,{'否是'[k % 2]}" for k in range(30))
    path.write_text("\n".join(["密度,含糖率,c,好瓜", *rows]), encoding="utf-8")
    return path


@pytest.fixture
def odd_file(tmp_path):
    """Names that a spreadsheet, a web page, LaTeX or Python would act on."""
    path, classes = tmp_path / "odd & [*].tsv", ["<b>x</b>", r"a_$\b", '"""); print("""']
    rows = (f"{k % 7 - 3.5}\t{k % 5 + k % 3}.5\t{classes[k % 3]}" for k in range(30))
    path.write_text("\n".join(["=1+1\t密度\t<b>x</b>", *rows]), encoding="utf-8")
    return path
