import json
import os
import subprocess
import sys

import pytest

from mlstudio.cli import main


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "点 points.csv"
    rows = [f"{k + 1},{k % 7},{k % 5 + 3 * (k % 2)},{'是否'[k % 2]}" for k in range(40)]
    path.write_text("\n".join(["编号,a,b,好瓜", *rows]), encoding="utf-8")
    return str(path)


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_the_published_watermelon_fit(run, reference, answers):
    expected = answers["cases"]["watermelon-svm-C100"]["expected"]
    report = run("fit", str(reference / "watermelon_3.0a.csv"), "--model", "svm:C=100")
    assert (report["features"], report["classes"]) == (["密度", "含糖率"], ["否", "是"])
    assert report["coefficients"] == pytest.approx(expected["w"]["value"], abs=1e-4)
    assert report["dual_objective"] == pytest.approx(expected["primal_objective"]["value"])
    assert len(report["alpha"]) == len(report["slack"]) == 17


def test_choosing_the_positive_class_turns_the_signs(run, table):
    usual, turned = (
        run("fit", table, "--model", "lda", *more) for more in ([], ["--positive", "否"])
    )
    assert (usual["classes"], turned["classes"]) == (["否", "是"], ["是", "否"])
    assert turned["coefficients"] == pytest.approx([-w for w in usual["coefficients"]])


def test_columns_are_chosen_by_name_or_number(run, table):
    report = run("fit", table, "--model", "least-squares", "--target", "3", "--features", "a")
    assert (report["features"], set(report["metrics"])) == (["a"], {"mse", "r2"})


def test_evaluate_and_compare_share_their_splits(run, table):
    options = ("--folds", "5", "--repeats", "2", "--seed", "3")
    alone = run("evaluate", table, "--model", "lda", *options)
    both = run("compare", table, "--model", "lda", "--model", "lda", *options)
    assert (alone["method"], len(alone["splits"])) == ("cv", 10)
    assert both["models"][0]["metrics"] == alone["metrics"] and both["significant"] is False


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["inspect", "FILE"], "ignored"),
        (["fit", "FILE"], "(intercept)"),
        (["fit", "FILE", "--model", "kmeans"], "kmeans"),
        (["evaluate", "FILE", "--method", "loo"], "recall"),
        (["compare", "FILE", "--model", "lda", "--model", "svm"], "p_value"),
        (["models"], "kernel=linear"),
        (["--lang", "zh_CN", "models"], "支持向量机"),
        (["lessons"], "Least squares"),
    ],
)
def test_every_report_has_a_form_for_people(arguments, words, table, capsys):
    assert main([table if word == "FILE" else word for word in arguments]) == 0
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fit", "absent.csv"], "absent.csv"),
        (["fitt"], "fitt"),
        (["fit"], "FILE"),
        (["fit", "FILE", "--model", "svm:C=0"], "C must be"),
        (["fit", "FILE", "--model", "hard-svm"], "separa"),
        (["fit", "FILE", "--model", "least-squares"], "not a number"),
        (["fit", "FILE", "--target", "height"], "height"),
        (["evaluate", "FILE", "--folds", "41"], "41"),
        (["compare", "FILE", "--model", "lda"], "two"),
        (["compare", "FILE", "--model", "lda", "--model", "least-squares"], "not a number"),
    ],
)
def test_bad_input_exits_2_with_one_line(arguments, cause, table, capsys):
    assert main([table if word == "FILE" else word for word in arguments]) == 2
    out, error = capsys.readouterr()
    assert not out and error.count("\n") == 1 and cause in error


def test_a_console_without_chinese_and_a_machine_without_qt_will_do(table):
    script = "import sys; sys.modules['PySide6'] = None; import mlstudio.__main__"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "inspect", table], env=environment
    )
    assert b"\\u597d\\u74dc" in printed
