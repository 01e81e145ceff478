from PySide6.QtWidgets import QPushButton

from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.scene import analysis, changes


def test_remedies_are_clicked_on_the_canvas_and_under_the_results(open_studio, hand, monkeypatch):
    train = analysis.train

    def fussy(sample, spec):
        if spec.settings["C"] == 7:
            raise Refusal(Note("none", "No fit.").with_remedy(Remedy("Mend", {"model.C": 6})))
        trained = train(sample, spec)
        if spec.settings["C"] == 6:
            trained.fit.notes = (Note("poor", "Poor.").with_remedy(Remedy("More", {"model.C": 5})),)
        return trained

    monkeypatch.setattr(analysis, "train", fussy)
    studio = open_studio(changes.change(changes.example(), {"model.C": 7}))
    workspace, session = studio.window.workspace, studio.window.session

    def offered():
        return [each for each in workspace.canvas.findChildren(QPushButton) if each.isVisible()]

    (button,) = offered()
    assert workspace.canvas.rect().contains(workspace.canvas.notes.geometry())
    hand.click(button)
    studio.wait()
    assert session.scene.spec.settings["C"] == 6 and not offered()
    workspace.show_inspector(False)
    assert [button.text() for button in offered()] == ["More"]
    workspace.show_inspector(True)
    hand.click(workspace.inspector.notes.findChild(QPushButton))
    studio.wait()
    assert session.scene.spec.settings["C"] == 5 and not workspace.inspector.notes.isVisible()


def test_the_notes_on_one_model_stay_behind_in_explore(open_studio):
    studio = open_studio(
        changes.change(changes.example(), {"data": "separable", "model": "logistic"})
    )
    notes = studio.window.workspace.inspector.notes
    assert notes.isVisible()
    studio.window.show_page("compare")
    assert not notes.isVisible()
    studio.window.show_page("explore")
    studio.wait()
    assert notes.isVisible()
