"""A clustering with noise and a projection, neither of which predicts anything for a place."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA

from mlstudio import cli
from mlstudio.core.base.blocks import Text
from mlstudio.core.files.predictions import predictions_csv
from mlstudio.core.files.scenes import decode, encode, save_scene
from mlstudio.core.lessons.facts import Facts
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import change, example
from mlstudio.core.scene.layout import box_of
from mlstudio.core.scene.snapping import snapped
from mlstudio.core.views import registry, report
from mlstudio.core.views.panes.table import result_columns
from mlstudio.core.views.script import whole_script

pytestmark = pytest.mark.usefixtures("trial_models")


def scene_with(model):
    return change(example(), {"model": model, "testing.method": "cv"})


def exported(scene, name):
    rows = csv.DictReader(predictions_csv(scene).decode("utf-8-sig").splitlines())
    return [row[f"y → {name}"] for row in rows]


def test_each_row_is_told_its_cluster_or_that_it_is_noise():
    scene = scene_with("dbscan:eps=0.7")
    labels = DBSCAN(0.7).fit_predict(analysis.sample(scene).X)
    expected = ["noise" if label < 0 else str(label + 1) for label in labels]
    ((column,),) = result_columns(scene)
    assert len(set(expected)) > 2 and "noise" in expected
    assert list(map(column.text, column.values)) == exported(scene, "cluster") == expected
    facts = Facts(scene)
    assert [facts.get(f"row.{n}.predicted").value for n in range(1, 61)] == list(labels + 1)
    assert facts.get("at(0, 0).predicted") is None


def test_each_row_is_told_its_coordinates():
    scene = scene_with("pca")
    expected = np.abs(PCA().fit_transform(analysis.sample(scene).X))
    (columns,) = result_columns(scene)
    assert [column.name for column in columns] == ["Coordinate 1", "Coordinate 2"]
    assert pytest.approx(expected) == np.abs([column.values for column in columns]).T
    assert np.abs(np.array(exported(scene, "coordinate 2"), float)) == pytest.approx(expected[:, 1])
    assert abs(Facts(scene).get("row.3.coordinate.1").value) == pytest.approx(expected[2, 0])


def test_the_script_prints_the_noise_and_the_coordinates():
    def printed(model, *call):
        scene, lines = scene_with(model), {}
        declared = replace(scene.spec.model, recipe=lambda draft: draft.call(*call))
        scene = scene.with_spec(replace(scene.spec, model=declared))
        exec(whole_script(scene), {"print": lines.__setitem__})
        return analysis.trained(scene), lines

    trained, lines = printed("dbscan:eps=0.7", "sklearn.cluster", "DBSCAN", 0.7)
    assert [lines["noise"], *lines["sizes"]] == np.bincount(trained.fit.assignments + 1).tolist()
    trained, lines = printed("pca", "sklearn.decomposition", "PCA", 2)
    assert np.abs(lines["coordinates"]) == pytest.approx(
        np.abs(trained.transform(trained.sample.X))
    )


@pytest.mark.parametrize("model", ["dbscan", "pca"])
def test_everything_else_has_something_to_say(model, tmp_path, capsys):
    scene = scene_with(model)
    for name in ("results", "curves", "maths", "code"):
        assert registry.finished(name, scene)
    (refusal,) = registry.finished("compare", change(scene, {"view.page": "compare"}))
    assert isinstance(refusal, Text) and "no test" in refusal.text
    *_progress, contents = report.gather(scene, box_of(scene))
    assert scene.spec.model.title in report.report_html(contents, None, lambda chart: b"")
    assert snapped(scene, 0, np.array([1.0, 2.0]), 0.3).data.columns[1].values[0] == 2
    assert decode(encode(scene), "scene").spec == scene.spec
    save_scene(scene, path := tmp_path / "scene.mlstudio")
    assert cli.main(["fit", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == 60
    assert cli.main(["evaluate", str(path)]) == 2
    assert "no test" in capsys.readouterr().err
