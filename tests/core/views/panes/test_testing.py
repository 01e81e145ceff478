import pytest

from mlstudio.core.base.blocks import Chart, Control, Row, Text, Tiles
from mlstudio.core.base.marks import Handle, Points
from mlstudio.core.data.generators import generate
from mlstudio.core.evaluation.estimates import estimate
from mlstudio.core.models import spec_of
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, scene_of
from mlstudio.core.views.panes.results import estimates
from mlstudio.core.views.panes.testing import caption, controls, details


def under(method, model="logistic", data="overlapping", **settings):
    changes = {f"testing.{key}": value for key, value in {"method": method, **settings}.items()}
    return change(scene_of(generate(data), spec_of(model)), changes)


def press(scene, label):
    (row,) = (block for block in controls(scene) if isinstance(block, Row))
    return change(scene, next(button.changes for button in row.blocks if button.label == label))


def mark(blocks, kind):
    return next(m for b in blocks if isinstance(b, Chart) for m in b.marks if isinstance(m, kind))


def tiles(scene):
    *_partial, shown = details(scene)
    return {tile.key: tile.value for b in shown if isinstance(b, Tiles) for tile in b.tiles}


@pytest.mark.parametrize(
    ("method", "keys", "text"),
    [
        ("none", [], ""),
        ("holdout", ["share", "repeats"], "Trained on 48 points, tested on 12"),
        ("cv", ["folds", "repeats"], "Fold 1 of 10: trained on 54 points, tested on 6"),
        ("loo", [], "Trained on 59 points, tested on 1"),
    ],
)
def test_each_method_shows_its_own_controls_and_caption(method, keys, text):
    scene = under(method)
    paths = [block.path for block in controls(scene) if isinstance(block, Control)]
    assert paths == [f"testing.{key}" for key in ("method", *keys)]
    assert caption(scene) == text


def test_the_folds_slider_stops_at_the_number_of_rows():
    assert controls(under("cv"))[1].parameter.high == 60


def test_the_stepper_counts_from_one_and_stays_in_range():
    scene = under("cv", repeats=2)
    handle = mark(controls(scene), Handle)
    assert caption(change(scene, handle.moved(13.2, 0))).startswith("Repeat 2, fold 3:")
    assert [handle.moved(x, 0) for x in (-5, 99)] == [{"view.fold": 0}, {"view.fold": 19}]


def test_one_click_retrains_on_all_rows_and_one_goes_back():
    scene = under("holdout")
    everything = press(scene, "Train on all")
    assert len(analysis.trained(everything).sample) == 60
    assert caption(everything) == "Trained on all 60 points"
    assert press(everything, "Show the split") == scene


def test_split_again_deals_new_roles():
    scene = under("holdout")
    before, after = (analysis.shown_split(s).test for s in (scene, press(scene, "Split again")))
    assert before.tolist() != after.tolist()


def test_details_draw_each_splits_error():
    scene = under("cv", "least-squares", "line")
    found = estimate(scene.data, scene.spec, scene.testing)
    *_partial, shown = details(scene)
    assert mark(shown, Points).points[:, 1].tolist() == found.losses.tolist()
    assert tiles(scene)["split_mean"] == found.loss
    assert 0.25 < tiles(scene)["delivered_error"] < 0.4


def test_the_out_of_bag_share_stands_beside_its_theory():
    found = tiles(under("bootstrap", repeats=50))
    assert found["out_of_bag_expected"] == pytest.approx(0.3648, abs=1e-4)
    assert found["out_of_bag"] == pytest.approx(0.3648, abs=0.02)


def test_too_many_folds_is_a_sentence_and_the_slider_remains():
    scene = under("cv", folds=99)
    *_lowest, sentence, remedy = next(estimates(scene.with_view(fold=-1))).remarks
    assert remedy.changes == {"testing.folds": 60}
    assert isinstance(sentence, Text)
    assert "at most 60 folds" in sentence.text
    assert (caption(scene), controls(scene)[1].value) == ("", 99)
