import pytest

from mlstudio.core.base.blocks import Button
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.evaluation import estimates
from mlstudio.core.learning import pipeline
from mlstudio.core.scene import analysis, changes, remedies
from mlstudio.core.scene.layout import box_of
from mlstudio.core.views import registry, report
from mlstudio.core.views.canvas.frame import frame_of


def note_with(**changes_by_label):
    offers = (Remedy(label, made) for label, made in changes_by_label.items())
    return Note("trouble", "Trouble.").with_remedy(*offers)


@pytest.fixture
def refusing(monkeypatch):
    """An SVM with C = 7 has no fit, and offers C = 2."""
    train = analysis.train

    def fussy(sample, spec):
        if spec.settings.get("C") == 7:
            raise Refusal(note_with(Mend={"model.C": 2}, Idle={"model.C": 7}))
        return train(sample, spec)

    monkeypatch.setattr(analysis, "train", fussy)
    monkeypatch.setattr(estimates, "train", fussy)
    return changes.change(changes.example(), {"model.C": 7, "testing.method": "cv"})


@pytest.mark.parametrize("step", [-1, 3])
def test_only_remedies_that_would_change_something_are_offered(step):
    scene = changes.example().with_view(step=step)
    note = note_with(
        useful={"model.C": 5},
        same={"model.C": 1},
        absent={"model.k": 3},
        illegal={"model.C": -1},
        idle={"model.gamma": 3},
        awakened={"model.gamma": 3, "model.kernel": "rbf"},
        other_model={"model": "lda"},
        same_model={"model": "svm"},
        test={"testing.method": "cv"},
        same_test={"testing.method": "none"},
    )
    labels = [remedy.label for remedy in remedies.offered(scene, note).remedies]
    assert labels == ["useful", "awakened", "other_model", "test"]


@pytest.mark.parametrize("pane", ["results", "curves"])
def test_a_pane_shows_the_remedy_of_a_split_that_has_no_model(refusing, pane, monkeypatch):
    monkeypatch.setattr(analysis, "train", pipeline.train)  # the drawn model has a fit
    blocks = registry.finished(pane, changes.change(refusing, {"curves.kind": "roc"}))
    assert [block.label for block in blocks if isinstance(block, Button)] == ["Mend"]


def test_a_remedy_in_compare_mends_the_model_that_it_is_about(refusing):
    scene = changes.change(refusing, {"models": ["svm:C=3", "svm:C=7"]})
    blocks = registry.finished("compare", scene)
    (button,) = (block for block in blocks if isinstance(block, Button))
    assert [spec.settings["C"] for spec in changes.change(scene, button.changes).models] == [3, 2]


def test_a_report_has_the_note_and_not_its_button(refusing):
    assert [r.label for r in frame_of(refusing, box_of(refusing)).refusal.remedies] == ["Mend"]
    *_, contents = report.gather(refusing, box_of(refusing))
    page = report.report_html(contents, None, lambda chart: b"")
    assert "Trouble." in page and "Mend" not in page
