"""Scenes that release 0.1.0 saved, with the scores that it gave to two of their rows."""

import json
from pathlib import Path

import numpy as np
import pytest

from mlstudio.core.base.i18n import set_language
from mlstudio.core.files import scenes
from mlstudio.core.scene import analysis

SAMPLES = Path(__file__).parent / "samples"
SCORES = json.loads((SAMPLES / "version-1-scores.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SCORES)
def test_every_model_gives_the_numbers_that_it_gave(name):
    opened = scenes.open_scene(SAMPLES / f"version-1-{name}.mlstudio")
    scene = scenes.decode(scenes.encode(opened), "saved again")
    X = analysis.sample(scene).X[[0, 5]]
    for spec, (text, expected) in zip((*scene.models, *scene.shelf), SCORES[name], strict=True):
        scores = np.ravel(analysis.trained(scene.with_spec(spec)).scores(X))
        if spec.id == "naive-bayes":  # log-probabilities, which are free by a constant in each row
            scores, expected = (np.diff(np.reshape(s, (2, -1))) for s in (scores, expected))
        assert scores == pytest.approx(expected, rel=1e-3 if spec.id == "mlp" else 1e-6), text


def test_a_setting_that_version_1_left_out_has_its_old_default():
    document = json.loads((SAMPLES / "version-1-numbers.mlstudio").read_bytes())
    document["models"] = [{"id": "least-squares", "settings": {"solver": "gd"}}]
    spec = scenes.decode(json.dumps(document).encode(), "short").spec
    assert str(spec) == "least-squares:solver=gd,rate=0.1,standardize=false,words=indicators"


def test_notes_in_version_1s_wording_are_still_translated():
    notes = scenes.open_scene(SAMPLES / "version-1-notes.mlstudio").data.notes
    assert notes[0].text.startswith("Line 1 (“Survey of 2024”) is not a row")
    set_language("zh_CN")
    assert [any("一" <= letter <= "鿿" for letter in note.text) for note in notes] == [True] * 4
