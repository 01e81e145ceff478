from PySide6.QtWidgets import QApplication, QComboBox, QMenu, QPushButton

from mlstudio.core.base.blocks import Button, Control, Fold
from mlstudio.core.models import all_models, student
from mlstudio.core.scene.changes import change, example, with_model
from mlstudio.core.views.panes import sidebar
from mlstudio.ui.blocks.choosers import ChecklistBlock
from mlstudio.ui.blocks.controls import RowsControl
from mlstudio.ui.blocks.picker import PickerBlock
from mlstudio.ui.blocks.summary import SummaryBlock
from mlstudio.ui.blocks.view import BlockView


def picker_of(scene):
    return next(block for block in sidebar.blocks(scene) if isinstance(block, sidebar.ModelPicker))


def defaults(scene):
    return {family.title: family.default for family in picker_of(scene).families}


def after(*changes):
    scene = example()
    for each in changes:
        scene = change(scene, each)
    return scene


def test_every_model_is_listed_once_whatever_the_table():
    for scene in (example(), after({"data": "diabetes"})):
        listed = [option[0] for family in picker_of(scene).families for option in family.options]
        assert listed == [model.id for model in all_models()]


def test_a_family_gives_its_last_used_model_that_suits_or_else_its_first():
    assert defaults(example())["Linear models"] == "logistic"
    used = [{"model": name} for name in ("logistic", "lda", "kde", "knn")]
    assert defaults(after(*used))["Linear models"] == "lda"
    assert defaults(after(*used))["Clustering and density"] == "kde"
    numbers = after(*used, {"data": "diabetes"})
    assert defaults(numbers)["Linear models"] == "least-squares"
    assert "lda" in picker_of(numbers).unsuited and "knn" not in picker_of(numbers).unsuited


def test_the_students_model_has_a_family_once_it_is_loaded():
    assert "Your own models" not in defaults(example())
    own = with_model(example(), student.spec(student.EXAMPLE))
    assert picker_of(own).family == "Your own models"
    left = change(own, {"model": "lda"})
    assert change(left, {"model": defaults(left)["Your own models"]}).spec == own.spec


def test_a_setting_is_offered_only_where_it_can_matter():
    def paths(scene):
        blocks = sidebar.blocks(scene)
        blocks += [inner for block in blocks if isinstance(block, Fold) for inner in block.blocks]
        return {block.path for block in blocks if isinstance(block, Control)}

    assert not {"model.words", "model.multiclass", "model.gaps"} & paths(
        after({"model": "logistic"})
    )
    assert "model.words" in paths(after({"data": "watermelon-2", "model": "logistic"}))
    assert "model.multiclass" in paths(after({"data": "iris", "model": "logistic"}))


def test_a_family_and_then_a_model_are_chosen_by_clicks(studio, hand):
    picker = studio.window.workspace.sidebar.findChild(PickerBlock)
    hand.click(picker.family)
    menu = QApplication.activePopupWidget()
    hand.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    assert (studio.scene.spec.id, picker.family.currentText()) == ("logistic", "Linear models")
    hand.click(picker.buttons[1])
    assert not QApplication.activePopupWidget() and studio.result.model == "lda"
    assert [button.isChecked() for button in picker.buttons[:2]] == [False, True]
    tall = picker.height()
    studio.set("knn")
    assert picker.height() < tall / 2


def test_a_model_of_a_family_that_suits_nothing_here_is_still_offered(open_studio, hand):
    studio = open_studio(after({"data": "diabetes"}))
    box = studio.window.workspace.sidebar.findChild(PickerBlock).family
    hand.click(box)
    menu = QApplication.activePopupWidget()
    entries = [entry for models in menu.findChildren(QMenu) for entry in models.actions()]
    menu.close()
    next(entry for entry in entries if entry.text() == "Hard-margin SVM").trigger()
    assert box.currentText() == "Linear models"
    studio.window.banner.buttons[0].click()
    assert (studio.scene.spec.id, box.currentText()) == ("hard-svm", "Support vector machines")


def test_the_sidebar_stays_put_when_another_control_has_the_focus(open_studio, hand, qtbot):
    studio = open_studio(after({"data": "wine"}), size=(1366, 600))
    pane = studio.window.workspace.sidebar
    testing = next(box for box in pane.findChildren(QComboBox) if box.findData("cv") >= 0)
    testing.setFocus()
    qtbot.waitUntil(testing.hasFocus)
    summary = pane.findChild(SummaryBlock)
    hand.click(summary.button)
    hand.click(summary.findChild(ChecklistBlock).findChild(QPushButton))  # All
    assert len(studio.scene.data.features) == 13 and summary.opened
    assert pane.verticalScrollBar().value() == 0


def test_two_buttons_share_a_line_only_where_both_fit(studio):
    view = BlockView(studio.window.session, studio.window)
    view.set_blocks([Button("Leave them out", {}), Button("Over-sample", {})])
    first, second = view.widgets
    assert view.arrange(400) == first.height() and first.geometry().right() < second.x()
    assert view.arrange(150) > 2 * first.height() and second.width() == 150


def test_validation_rows_are_those_that_are_selected(open_studio):
    studio = open_studio(after({"model": "tree:leaf=2"}))  # which opens More options
    session, control = studio.window.session, studio.window.findChild(RowsControl)
    control.take.click()
    assert studio.scene.spec.settings["validation_rows"] == ()
    session.point(selection=session.scene.data.ids[[3, 7]])
    control.take.click()
    studio.wait()
    assert (
        studio.scene.spec.settings["validation_rows"] == (4, 8) and control.listed.text() == "4, 8"
    )
    control.clear.click()
    assert studio.scene.spec.settings["validation_rows"] == ()
