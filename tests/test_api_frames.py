"""Data frames, predictions and estimates from Python."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import mlstudio
from mlstudio import cli, printing
from mlstudio.core.files.frames import fields_of, read_fields
from mlstudio.core.files.tables import read_text
from mlstudio.core.learning import inference

gaps_expected = pytest.mark.filterwarnings("ignore:.*of these rows (is|are) missing")


def messy(rows=150, seed=0):
    rng = np.random.default_rng(seed)

    def gappy(values, dtype=None):
        return pd.Series(values, dtype=dtype).mask(rng.random(rows) < 0.1)

    def some(*values):
        return rng.choice(values, rows)

    age, day = rng.normal(40, 12, rows), pd.to_timedelta(rng.integers(900, size=rows), "D")
    return pd.DataFrame(
        {
            "id": np.arange(rows) + 7,
            "name": [f"person {k}" for k in range(rows)],
            "age": gappy(age),
            "town": gappy(some("York", "york", "York", "Hull", "北京, 中国")),
            "size": pd.Categorical(some("S", "M", "L"), ["S", "M", "L", "XL"], ordered=True),
            "member": some(True, False),
            "asked": gappy(some(True, False), "boolean"),
            "children": gappy(rng.integers(4, size=rows), "Int64"),
            "joined": gappy(pd.Timestamp("2020-01-01") + day),
            "seen": pd.Timestamp("2021-03-01 08:30", tz="Asia/Shanghai") + day[::-1] / 7,
            "waited": pd.to_timedelta(rng.integers(30, size=rows), "D"),
            "price": gappy([f"${k:,}" for k in rng.integers(500, 3000, rows)], "string"),
            "height": pd.Series([*rng.normal(170, 9, rows - 1).round(1), "unknown"], dtype=object),
            "bought": gappy(np.where(age + rng.logistic(0, 9, rows) > 45, "yes", "no")),
            "spent": age + rng.normal(size=rows),
        }
    )


def simple(rows=200, seed=0):
    return messy(rows, seed)[["age", "size", "member", "bought", "spent"]].dropna(subset="bought")


@pytest.fixture
def command(tmp_path, capsys):
    def run(name, frame, *options):
        frame.to_csv(tmp_path / "table.csv", index=False)
        assert cli.main([name, str(tmp_path / "table.csv"), "--json", *options]) == 0
        report = json.loads(capsys.readouterr().out)
        return {key: value for key, value in report.items() if key != "digits"}

    return run


def as_json(result):
    return json.loads(printing.as_json(dict(result.items())))


@pytest.mark.parametrize("rows", [12, 61, 700])
def test_a_frame_is_read_as_its_csv_is(rows):
    frame = messy(rows, seed=rows)
    ours, theirs = read_fields(fields_of(frame)), read_text(frame.to_csv(index=False))
    for a, b in zip(ours.columns, theirs.columns, strict=True):
        assert (a.name, a.kind, a.levels) == (b.name, b.kind, b.levels)
        np.testing.assert_array_equal(a.values, b.values, a.name)
    assert (ours.target, ours.features) == (theirs.target, theirs.features)
    assert [note.text for note in ours.notes] == [note.text for note in theirs.notes]
    assert "id" not in ours.features and ours.column("joined").kind == "time"


@pytest.mark.parametrize(
    ("target", "model"), [("bought", "logistic"), ("town", "tree"), ("spent", "least-squares")]
)
def test_a_fit_is_the_command_lines(command, target, model):
    frame = messy()
    expected = command("fit", frame, "--target", target, "--model", model)
    assert as_json(mlstudio.fit(frame, target, model)) == expected
    assert as_json(mlstudio.fit(frame, frame[target], model)) == expected
    apart = mlstudio.fit(frame.drop(columns=target), frame[target], model)
    assert as_json(apart)["metrics"] == expected["metrics"]


def test_choices_are_the_command_lines(command):
    options = "--target", "bought", "--positive", "no", "--derive", "old=age^2"
    expected = command("fit", simple(), *options, "--features", "old,size")
    choices = {"positive": "no", "derive": {"old": "age^2"}, "features": ["old", "size"]}
    result = mlstudio.fit(simple(), "bought", **choices)
    assert as_json(result) == expected and result.classes == ["yes", "no"]
    w, b = result.coefficients[0], result.intercept
    (chances,) = result.predict_proba({"age": 30, "size": "L"})
    assert np.log(chances[1] / chances[0]) == pytest.approx(w * 900 + b)


@pytest.mark.parametrize(
    ("how", "options"),
    [
        ({}, ""),
        ({"folds": 3, "repeats": 2, "seed": 4}, "--folds 3 --repeats 2 --seed 4"),
        ({"share": 0.3}, "--test-share 0.3"),
        ({"method": "bootstrap", "positive": "no"}, "--method bootstrap --positive no"),
    ],
)
def test_an_estimate_is_the_command_lines(command, how, options):
    options = "--target", "bought", "--model", "lda:seed=2,degree=2", *options.split()
    result = mlstudio.evaluate(simple(), "bought", "lda:seed=2", degree=2, **how)
    assert as_json(result) == command("evaluate", simple(), *options)
    assert result.splits[0].metrics.error == result["splits"][0]["metrics"]["error"]


@gaps_expected
def test_predictions_and_a_test_set_agree_with_scikit_learns_pipeline():
    train, test = simple(), simple(90, seed=1)
    X, new = train[["age", "size"]], test[["size", "spent", "age"]]
    coding = make_column_transformer(
        (SimpleImputer(), ["age"]), (OneHotEncoder(drop="first"), ["size"])
    )
    oracle = make_pipeline(coding, LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-9))
    oracle.fit(X, train.bought)
    result = mlstudio.fit(X, train.bought, "logistic")
    assert result.predict_proba(new) == pytest.approx(oracle.predict_proba(new), abs=1e-6)
    assert list(result.predict(new)) == list(oracle.predict(new))
    for given in (test, (new, test.bought), (test[["age", "size"]].to_numpy(), list(test.bought))):
        tested = mlstudio.evaluate(X, train.bought, "logistic", test=given)
        assert tested.metrics.error == pytest.approx(1 - oracle.score(new, test.bought))


@gaps_expected
def test_the_training_rows_get_the_training_error_however_they_are_given(tmp_path):
    frame = messy().dropna(subset="bought")
    frame.to_csv(tmp_path / "rows.csv", index=False)
    result = mlstudio.fit(frame, "bought", "logistic")
    with pytest.warns(UserWarning, match="“height”.*“unknown”|missing"):
        expected = result.predict_proba(frame)
        assert (result.predict(frame) != frame.bought).mean() == result.metrics.error
        others = frame.iloc[:, ::-1], frame.to_dict("list"), frame.to_dict("records")
        for other in (*others, tmp_path / "rows.csv"):
            assert result.predict_proba(other) == pytest.approx(expected)
        for row in (frame[5:6], frame.iloc[5][::-1]):
            assert result.predict_proba(row) == pytest.approx(expected[5:6])


@pytest.mark.parametrize("with_words", [False, True])
@pytest.mark.parametrize(
    "classes", [("b", "a"), (10, 9), (True, False), (1.5, 2.0), ("1", "2"), ("007", " x ")]
)
def test_labels_come_back_as_they_were_given(classes, with_words):
    X = [[x, "ab"[x % 2]] if with_words else [x] for x in range(10)]
    y = [classes[0]] * 5 + [classes[1]] * 5
    for given in (y, np.array(y), pd.Series(y, dtype="category"), pd.Series(y).convert_dtypes()):
        said = mlstudio.fit(X, given, "tree").predict(X).tolist()
        assert said == y and type(said[0]) is type(y[0])


def test_an_unseen_word_counts_as_missing_and_is_counted():
    result = mlstudio.fit(simple()[["size", "spent"]], "spent")
    with pytest.warns(UserWarning, match="2 rows have a value .* “XL”"):
        unseen = result.predict({"size": ["XL", "XXL", "m"]})
    with pytest.warns(UserWarning, match="1 cell of these rows is missing"):
        assert list(result.predict({"size": [None, "M"]})) == list(unseen[1:])


def test_arrays_match_by_place_and_numeric_frames_keep_every_column():
    X = pd.DataFrame({"id": np.arange(30), "x": np.arange(30) % 7, "on": np.arange(30) % 2 == 0})
    y = np.random.default_rng(0).normal(size=30)
    result, expected = mlstudio.fit(X, y), LinearRegression().fit(X, y).predict(X)
    assert result.terms == ["id", "x", "on"]
    for other in (X, X.iloc[:, ::-1], X.to_numpy(float), X.to_numpy(object).tolist()):
        assert result.predict(other) == pytest.approx(expected)
    assert result.predict([3, 3, 0]) == pytest.approx(expected[3:4])
    assert mlstudio.fit(X.to_numpy(float), y).predict(X) == pytest.approx(expected)


def test_a_series_beside_numbers_names_the_column_of_a_test_set():
    train, test = (simple(seed=seed).dropna() for seed in (0, 1))
    result = mlstudio.evaluate(train[["age"]], train.spent, test=test)
    oracle = LinearRegression().fit(train[["age"]], train.spent)
    assert result.metrics.r2 == pytest.approx(oracle.score(test[["age"]], test.spent))


def test_bundled_tables_clusters_and_dates():
    assert mlstudio.fit("iris", model="lda").metrics.error == pytest.approx(3 / 150)  # as in R
    X = np.random.default_rng(0).normal(size=(40, 2))
    result = mlstudio.fit(X, model="kmeans", k=3)
    assert list(result.predict(result.centres)) == [0, 1, 2]
    days = pd.date_range("2024-01-01", periods=5)
    assert mlstudio.fit(np.arange(5), days).predict([31])[0] == np.datetime64("2024-02-01")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda frame, fit: fit.predict(frame.drop(columns="age")), "lacks the column “age”"),
        (lambda frame, fit: fit.predict(np.zeros((3, 2))), "columns is 2, but the model needs 4"),
        (lambda frame, fit: fit.predict(frame.assign(age=np.inf)), "infinite"),
        (lambda frame, fit: fit.predict_proba(frame), "no probabilities"),
        (lambda frame, fit: mlstudio.fit(frame, "buoght"), "no column “buoght”"),
        (lambda frame, fit: mlstudio.fit(frame, [1, 2]), "shape"),
        (lambda frame, fit: mlstudio.fit(frame, "bought", positive="maybe"), "no class “maybe”"),
        (lambda frame, fit: mlstudio.fit("iris", [1, 2]), "name of one of its columns"),
        (lambda frame, fit: mlstudio.evaluate(frame, "spent", test=frame, folds=3), "leave out"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(simple(), mlstudio.fit(simple(), "bought", "svm"))


def test_standard_errors_wait_until_they_are_wanted(monkeypatch):
    frame, calls, report = simple().dropna(), [], inference.inference_report
    monkeypatch.setattr(inference, "inference_report", lambda t: calls.append(t) or report(t))
    result = mlstudio.fit(frame[["age", "spent"]], "spent")
    result = pickle.loads(pickle.dumps(result))
    assert result and result.coefficients is not None and not calls
    assert "p_values" in dict(result) and len(calls) == 1
    assert result.standard_errors == pytest.approx([smf.ols("spent ~ age", frame).fit().bse["age"]])


@pytest.mark.parametrize("rows", [20, 300_000])
def test_changing_x_afterwards_never_gives_wrong_numbers(rows):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(rows, 1)), rng.normal(size=rows)
    result, expected = mlstudio.fit(X, y), mlstudio.fit(X, y).standard_errors
    X *= 2
    if rows == 20:
        assert result.standard_errors == expected
    else:
        assert result.standard_errors is None and "changed" in result.inference.reason.text


@gaps_expected
def test_results_pickle_and_print_briefly():
    frame = simple(2000)
    fit, tested = mlstudio.fit(frame, "bought", "svm"), mlstudio.evaluate(frame, "spent", repeats=3)
    for result in (fit, tested):
        assert as_json(pickle.loads(pickle.dumps(result))) == as_json(result)
        assert len(repr(result)) < 1500 and "array" not in repr(result)
    assert list(pickle.loads(pickle.dumps(fit)).predict(frame)) == list(fit.predict(frame))
    wide = mlstudio.fit(np.eye(100), np.arange(100) % 2, "svm")
    assert repr(wide).count("\n") < 60


def test_a_windows_result_predicts_with_its_present_model(profile, qapp):
    frame = simple().dropna().assign(bought=lambda frame: frame.bought == "yes")
    studio = mlstudio.show(frame, "bought", "svm", positive=False)
    studio.set("logistic", l2=3)
    result, expected = studio.result, mlstudio.fit(frame, "bought", "logistic", l2=3)
    studio.window.documents.may_close = lambda: True
    studio.window.close()
    assert result.predict(frame).tolist() == expected.predict(frame).tolist()
    assert result.predict_proba(frame) == pytest.approx(expected.predict_proba(frame)[:, ::-1])
