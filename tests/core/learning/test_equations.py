"""A printed equation, evaluated as printed, gives the model that is drawn."""

import re
from dataclasses import replace

import numpy as np
import pytest

from mlstudio.core.base.blocks import Formula
from mlstudio.core.data import edits
from mlstudio.core.files.tables import read_table
from mlstudio.core.scene import analysis, changes
from mlstudio.core.views.panes.equation import equation
from tests.course_tables import table_of
from tests.displays import display_of
from tests.linear_cases import trained_on


def formula_of(trained):
    return next(block for block in equation(trained, "f(x)") if isinstance(block, Formula))


def as_printed(formula, X):
    text = "".join(formula.parts).rpartition("=")[2]
    text = re.sub(r"\{\\times\}10\^\{(-?\d+)\}", r"e\1", text)
    text = re.sub(r"\^\{(\d+)\}", r"**\1", text).replace(r"\,", "*")
    text = re.sub(r"(?<=[\d)])(?=[(x])", "*", re.sub(r"x_\{(\d+)\}", r"x\1", text))
    return eval(text, {"x": X[:, 0], **{f"x{j}": x for j, x in enumerate(X.T, 1)}})


def assert_same(printed, scores):
    assert np.abs(printed - scores).max() <= 0.01 * np.ptp(scores)


@pytest.mark.parametrize("seed", range(30))
def test_at_any_origin_unit_and_degree(seed):
    random, width = np.random.default_rng(seed), 1 + seed % 2
    degree = random.integers(1, 10 if width == 1 else 4)
    Z = random.uniform(-1, 1, (60, width))
    X = (Z + random.choice([0, 3, -70, 2000], width)) * 10.0 ** random.integers(-3, 7, width)
    y = np.sin(3 * Z.sum(axis=1)) + random.choice([0, 1e4])
    data = table_of(y, **{f"a{j}": x for j, x in enumerate(X.T)})
    trained = trained_on(data, f"least-squares:degree={degree}")
    assert_same(as_printed(formula_of(trained), X), trained.scores(X))


@pytest.mark.parametrize("text", ["logistic", "logistic:degree=2", "svm", "lda", "perceptron"])
def test_a_boundary_among_timestamps(text):
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, 80))
    data = table_of((("no", "yes"), a + b > noise), time=1.7e9 + 1e5 * a, year=2000 + 5 * b)
    trained = trained_on(data, text)
    X = trained.sample.X
    assert_same(as_printed(formula_of(trained), X), trained.scores(X))


def test_each_learner_s_equation_too():
    x = np.arange(1990.0, 2020)
    trained = trained_on(table_of((("a", "b", "c"), np.arange(30) // 10), year=x), "svm")
    lines = [
        block
        for block in display_of(trained).maths()
        if isinstance(block, Formula) and block.pieces[0].startswith("f_{")
    ]
    for line, scores in zip(lines, trained.fit.outputs(trained.problem.X), strict=True):
        assert_same(as_printed(line, x[:, None]), scores)


def test_years_are_counted_from_2000(cases):
    trained = trained_on(read_table(cases / "years.csv"), "least-squares:degree=3")
    formula = formula_of(trained)
    assert "(x - 2000)^{3}" in "".join(formula.parts)
    assert as_printed(formula, np.array([[2000.0]])) == pytest.approx(7e9, rel=0.1)
    assert_same(as_printed(formula, trained.sample.X), trained.scores(trained.sample.X))


def test_dates_are_counted_in_days_from_the_first():
    days = 18_262 + np.arange(20.0)
    data = table_of(5 + 2 * np.arange(20), day=days)
    data = edits.replace_column(data, replace(data.column("day"), time=True))
    _way, formula, key = equation(trained_on(data, "least-squares"), "f(x)")
    assert formula.parts == (r"f(x) = 2\,x", "+5")
    assert key.text.endswith("day, in days since 2020-01-01")


def test_an_ordinary_equation_keeps_three_digits():
    formula = formula_of(analysis.trained(changes.example()))
    numbers = re.findall(r"\d+\.\d+", "".join(formula.parts))
    assert [len(number.replace(".", "").lstrip("0")) for number in numbers] == [3, 3, 3]
