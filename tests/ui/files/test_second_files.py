import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication, QPushButton, QTableView

from mlstudio.core.base.blocks import Tiles, flattened
from mlstudio.core.base.marks import Points
from mlstudio.ui.blocks.controls import LineControl
from tests.course_tables import passengers


@pytest.fixture
def project(open_studio, tmp_path, finish):
    """A window on a training file, at the Project page."""
    passengers(80, 1).to_csv(tmp_path / "train.csv", index=False)
    passengers(30, 2).to_csv(tmp_path / "test.csv", index=False)
    passengers(30, 2).drop(columns="survived").to_csv(tmp_path / "new.csv", index=False)
    studio = open_studio()
    button = studio.window.topbar.page_buttons["project"]
    assert not button.isVisible()
    studio.window.documents.open(tmp_path / "train.csv")
    assert button.isVisible()
    button.click()
    return studio


@pytest.fixture
def press(hand, finish):
    def press(studio, text):
        studio.wait(everything=True)
        buttons = studio.window.findChildren(QPushButton)
        (button,) = (b for b in buttons if b.isVisible() and b.text().startswith(text))
        hand.click(button)
        finish(studio)
        studio.wait(everything=True)

    return press


def tiles(studio):
    blocks = flattened(studio.window.workspace.panes.in_sight().result)
    return {tile.key: tile for block in blocks if isinstance(block, Tiles) for tile in block.tiles}


def test_from_a_test_file_to_exported_predictions(project, press, choose, tmp_path):
    session = project.window.session
    session.change({"view.part": "lock", "lock.by": "file"})
    choose(tmp_path / "test.csv")
    press(project, "Open a test file")
    assert "test_error" not in tiles(project)
    press(project, "Test the model")
    press(project, "Use all 5 features")
    error = tiles(project)["test_error"].value
    session.change({"view.part": "predict"})
    choose(tmp_path / "new.csv")
    press(project, "Open a file")
    choose(tmp_path / "out.csv")
    press(project, "Export beside the ids")
    press(project, "Copy the predictions")
    written, truth = pd.read_csv(tmp_path / "out.csv", dtype=str), passengers(30, 2)
    assert (written.iloc[:, 1] != truth.survived).mean() == error
    assert QApplication.clipboard().text().splitlines()[1].split("\t") == written.iloc[0].tolist()
    sheet = project.window.workspace.panes.in_sight().findChild(QTableView).model()
    assert [sheet.index(k, 1).data() for k in range(30)] == written.iloc[:, 1].tolist()
    session.change({"view.page": "explore", "view.x": "fare", "view.y": "year"})
    project.wait()
    marks = project.window.workspace.canvas.loader.frame.marks
    (hollow,) = (mark for mark in marks if isinstance(mark, Points) and mark.name == "test-set")
    assert hollow.points.tolist() == truth[["fare", "year"]].to_numpy().tolist()


def test_a_typed_case_is_predicted_as_it_is_typed(project, qtbot):
    session = project.window.session
    session.change({"view.part": "predict", "data.features": ["age"]})
    box = project.window.workspace.panes.in_sight().findChild(LineControl).box
    steps = len(session.history.past)
    qtbot.keyClicks(box, "61.5")
    project.wait(everything=True)
    expected = project.result.predict_proba({"age": [61.5]})[0]
    assert [tiles(project)[key].value for key in ("case_1", "case_2")] == pytest.approx(expected)
    assert len(session.history.past) == steps + 1


def test_a_file_with_no_labels_is_offered_for_prediction(project, press, choose, tmp_path):
    project.window.session.change({"view.part": "lock", "lock.by": "file"})
    choose(tmp_path / "new.csv")
    press(project, "Open a test file")
    press(project, "Predict its rows instead")
    assert (project.scene.data.test_set, len(project.scene.new)) == (None, 30)


def test_opening_the_second_file_as_a_table_offers_the_way_back(project, press, tmp_path):
    project.window.session.change({"model": "lda"})
    project.window.documents.open(tmp_path / "test.csv")
    press(project, "Test on it")
    data = project.scene.data
    assert (data.title, len(data.test_set), project.scene.spec.id) == ("train.csv", 30, "lda")


def test_rows_are_locked_away_by_a_columns_value(project, press):
    project.window.session.change({"view.part": "lock", "lock.by": "column"})
    project.window.session.change({"lock.value": "2005"})
    press(project, "Lock these rows away")
    assert project.scene.data.column("year").values.max() == 2004
    project.window.session.undo()
    assert (len(project.scene.data), project.scene.data.test_set) == (80, None)
