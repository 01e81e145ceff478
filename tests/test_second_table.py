"""A second table, however it was saved, gives the right numbers or says why it cannot."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import precision_recall_fscore_support
from sklearn.neighbors import KNeighborsClassifier

import mlstudio
from mlstudio import printing
from mlstudio.cli import main
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.matching import matched
from mlstudio.core.files import scenes
from mlstudio.core.files.second_table import read_like
from mlstudio.core.files.tables import ReadOptions, read_text
from mlstudio.core.scene import changes, locking
from tests.course_tables import passengers

FEBRUARY_1 = 18293  # of 2020, in days since 1970
X = np.random.default_rng(0).normal(size=(60, 3))
SIDE = X[:, 0] + np.random.default_rng(1).normal(size=60) > 0.5


def table(cells, **options):
    rows = (f"{cell};{k * k}" for k, cell in enumerate(cells.split("|")))
    return read_text("\n".join(["x;y", *rows]), "train", ReadOptions(**options))


def read(data, cells):
    return matched(data, read_like("\n".join(["x", *cells.split("|")]), data), ["x"])


@pytest.mark.parametrize(
    ("train", "new", "values"),
    [
        ("13/02/2020|01/03/2020", "01/02/2020", [FEBRUARY_1]),
        ("02/13/2020|03/01/2020", "02/01/2020", [FEBRUARY_1]),
        ("13/02/2020|01/03/2020", "02/01/2020|02/13/2020", [FEBRUARY_1, FEBRUARY_1 + 12]),
        ("2020-02-13|2020-03-01", "1 Feb 2020", [FEBRUARY_1]),
        ("1:45|44:45", "3:45", [225]),
        ("1:45|1:04:45", "3:45", [13500]),
        ("1:45|4:45", "3:45|33:45", [3.75, 33.75]),
        ("1,25|2,75", "3,125", [3.125]),
        ("2 years|3 years", "1 year", [1]),
        ("1|0|1|0", "True|FALSE", [1, 0]),
        ("True|False|True", "1|0", [1, 0]),
        ("New York|Rome|Rome", "New York|Rome.", [0, 1]),
        ("10%|20%", "0.2", [0.2]),
    ],
)
def test_the_training_table_settles_what_a_few_rows_leave_open(train, new, values):
    rows = read(table(train), new)
    assert rows.X.ravel().tolist() == values and not rows.notes


def test_a_saved_scene_remembers_the_order_that_was_chosen_for_dates(tmp_path):
    scene = changes.scene_of(table("03/02/2020|01/03/2020", day_first=True))
    scenes.save_scene(scene, tmp_path / "dates.mlstudio")
    data = scenes.open_scene(tmp_path / "dates.mlstudio").data
    assert read(data, "01/02/2020").X.item() == FEBRUARY_1


@pytest.mark.parametrize(("train", "new"), [("1 kg|2 kg", "900 g"), ("1:45|4:45", "0:03:45")])
def test_another_unit_is_refused(train, new):
    with pytest.raises(Refusal, match=f"like “{new}”"):
        read(table(train), new)


@pytest.mark.parametrize(("train", "new"), [("10%|20%", "15"), ("10|20", "15%")])
def test_percent_signs_in_one_table_only_are_pointed_out(train, new):
    assert [note.code for note in read(table(train), new).notes] == ["one-percent"]


def test_a_repeated_name_is_pointed_out():
    data = table("1|2")
    assert [n.code for n in matched(data, read_like("x,x\n1,2", data), ["x"]).notes] == [
        "same-names"
    ]


@pytest.mark.parametrize("day", ["2020-03-01", '"2020-03-01"', "2020-3-1"])
def test_a_condition_takes_a_date_as_people_type_it(day):
    data = table("2020-02-28|2020-03-01|2020-04-01")
    assert locking.meeting(data, f"x >= {day}").tolist() == [1, 2]


@pytest.mark.parametrize("names", [["a", "a", "w"], ["", " ", "w"]])
@pytest.mark.parametrize("words", [False, True])
def test_a_frame_with_blank_or_repeated_names_is_predicted_and_tested(names, words):
    frame, y = pd.DataFrame(X), X[:, 0] - 2 * X[:, 1]
    if words:
        frame[2] = np.where(SIDE, "u", "v")
    frame.columns = names
    assert mlstudio.fit(frame, y).predict(frame) == pytest.approx(y)
    assert mlstudio.evaluate(frame, y, test=(frame, y)).metrics["mse"] < 1e-20


def test_an_array_with_a_column_too_many_is_refused():
    with pytest.raises(ValueError, match="needs 3"):
        mlstudio.fit(X, SIDE).predict(np.c_[np.ones(60), X])


def test_a_stray_label_leaves_the_measures_those_of_the_positive_class():
    train, test = passengers(120, 1), passengers(50, 2)
    test.loc[:2, "survived"] = "maybe"
    result = mlstudio.evaluate(train, "survived", test=test)
    with pytest.warns(UserWarning, match="missing"):
        predicted = mlstudio.fit(train, "survived").predict(test)
    expected = precision_recall_fscore_support(test.survived, predicted, labels=["yes"])[:3]
    assert result.positive == "yes"
    assert [result.metrics[k] for k in ("precision", "recall", "f1")] == pytest.approx(
        np.ravel(expected)
    )


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ("lda", LinearDiscriminantAnalysis(solver="lsqr")),
        ("knn:k=3,standardize=false", KNeighborsClassifier(3)),
    ],
)
def test_probabilities_are_those_of_scikit_learn(model, peer):
    found = mlstudio.fit(X, SIDE, model).predict_proba(X + 0.1)
    assert found == pytest.approx(peer.fit(X, SIDE).predict_proba(X + 0.1), abs=1e-12)


@pytest.mark.parametrize("word", ["好瓜 “🍉”", "\udcfe"])
def test_json_is_ascii_and_has_no_nan(word):
    text = printing.as_json({word: np.array([[np.nan, 0.1], [np.inf, 1e-300]]), "k": np.int64(3)})
    assert text.isascii() and json.loads(text) == {word: [[None, 0.1], [None, 1e-300]], "k": 3}


def test_a_mixture_gives_each_cluster_its_probability(capsys):
    assert main(["predict", "iris", "iris", "--model", "mixture:k=3", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    chosen = np.array(report["classes"])[np.argmax(report["probabilities"], axis=1)]
    assert chosen.tolist() == report["predictions"]


@pytest.mark.parametrize(("extra", "cause"), [([], "--target"), (["-o", "out.xlsx"], "as CSV")])
def test_predict_names_the_likely_mistake(extra, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text("rent,area,age\n1.5,2,3.5\n2.5,4,1.5\n4.5,5,2.5\n3,1,7\n")
    (tmp_path / "new.csv").write_text("area,age\n2,3\n")
    assert main(["predict", "train.csv", "new.csv", *extra]) == 2
    assert cause in capsys.readouterr().err
