"""Made-up course tables on which a careless default gives a wrong answer."""

import json

import pytest

from mlstudio.cli import main


@pytest.fixture
def command(cases, capsys):
    def run(name, file, model, *more):
        assert main([name, str(cases / file), "--model", model, "--json", *more]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    ("name", "file", "model", "error", "within"),
    [
        ("fit", "bayes_categories.csv", "naive-bayes", 2 / 11, 0),
        ("evaluate", "idle_words.csv", "naive-bayes", 0.18, 0.02),
        ("evaluate", "age_and_income.csv", "knn", 0.12, 0.01),
        ("evaluate", "age_and_income.csv", "svm:kernel=rbf", 0.12, 0.01),
        ("fit", "lda_priors.csv", "lda", 1 / 14, 0),
        ("fit", "lda_priors.csv", "lda:priors=equal", 2 / 14, 0),
    ],
)
def test_errors(command, name, file, model, error, within):
    assert command(name, file, model)["metrics"]["error"] == pytest.approx(error, abs=within)


def test_fifty_classes(command):
    report = command("evaluate", "fifty_classes.csv", "svm", "--method", "holdout")
    assert report["metrics"]["error"] == pytest.approx(0.1, abs=0.05)


def test_gradient_descent_reaches_the_exact_fit(command):
    walked, exact = (
        command("fit", "house_prices.csv", f"least-squares:solver={solver}")
        for solver in ("gd", "exact")
    )
    assert walked["converged"] and walked["standardized"]
    assert walked["coefficients"] == pytest.approx(exact["coefficients"], rel=1e-4)


def test_three_levels(command):
    report = command("fit", "three_levels.csv", "least-squares")
    assert report["terms"] == ["site=B", "site=C"]
    assert [report["intercept"], *report["coefficients"]] == pytest.approx([2, 4, 9.25])
    assert "rank-deficient" not in [note["code"] for note in report["notes"]]
