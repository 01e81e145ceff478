import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from mlstudio.cli import main


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "点 points.csv"
    rows = [f"{k + 1},{k % 7},{k % 5 + 3 * (k % 2)},{'是否'[k % 2]}" for k in range(40)]
    path.write_text("\n".join(["编号,a,b,好瓜", *rows]), encoding="utf-8")
    return str(path)


@pytest.fixture
def typed(tmp_path):
    """A file of these rows, which spaces part."""

    def typed(rows):
        (path := tmp_path / "typed.csv").write_text("\n".join(rows.split()))
        return str(path)

    return typed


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


@pytest.mark.parametrize(
    ("rows", "options", "features", "squares"),
    [
        ("x,y 0,0.5 1,0.5 0,9.5 1,9.5", [], ["x", "y"], 1),
        ("x,y 0,0 0,0 0,9 1,9", [], ["x", "y"], 0.5),
        ("x,y 0,0.5 1,0.5 0,9.5 1,9.5", ["--target", "y"], ["x"], 0),
        ("x,label 0,0 1,0 0,9 1,9", [], ["x"], 0),
        ("a,b,c 0,0,0 1,0,0 0,0,9 1,0,9", [], ["a", "b"], 0),
        ("a,b,c 0,0,0 1,0,0 0,0,9 1,0,9", ["--features", "a,c"], ["a", "c"], 1),
    ],
)
def test_clustering_leaves_out_only_labels(run, typed, rows, options, features, squares):
    report = run("fit", typed(rows), "--model", "kmeans:k=2,standardize=false", *options)
    assert (report["features"], report["objective"]) == (features, pytest.approx(squares))


def test_a_scene_keeps_its_model_for_other_attributes(run):
    scene = Path(__file__).parent / "core/files/samples/version-1.mlstudio"
    assert run("fit", str(scene), "--features", "1")["model"].startswith("svm:C=100")


def test_a_test_share_asks_for_hold_out(run, table):
    report = run("evaluate", table, "--test-share", "0.5")
    assert (report["method"], sum(map(sum, report["confusion"]))) == ("holdout", 20)


def test_a_regression_does_not_claim_to_read_classes(run, typed):
    assert run("fit", typed("x,y 0,0 1,0 2,1 4,1"), "--model", "least-squares")["notes"] == []


@pytest.mark.parametrize(
    ("rows", "cause"), [("x,y 1,0.5 2,1.5 3,0.7", "measurements"), ("id,y 1,A 2,B 3,B", "“id”")]
)
def test_a_table_that_allows_no_classifier_says_why(typed, capsys, rows, cause):
    assert main(["fit", typed(rows), "--model", "svm"]) == 2
    assert cause in capsys.readouterr().err


def test_a_guessed_target_is_named_with_the_way_to_choose(run, typed):
    file = typed("1,2.1,10.5 1,2.4,11.8 2,3.9,5.2 2,4.2,6.8")
    for command in ("inspect", "fit"):
        (text,) = [n["text"] for n in run(command, file)["notes"] if n["code"] == "target-in-doubt"]
        assert "“x1”" in text and "--target" in text
    assert "--target" not in str(run("inspect", file, "--target", "1")["notes"])


def test_a_saved_scene_keeps_its_positive_class_though_the_other_is_rare(run, tmp_path):
    columns = [
        {"name": "x", "values": list(range(20))},
        {"name": "y", "levels": ["fraud", "ok"], "values": [0, 1, 0] + [1] * 17},
    ]
    data = {"target": "y", "features": ["x"], "columns": columns}
    scene = {"format": "mlstudio-scene", "version": 1, "models": [{"id": "svm"}], "data": data}
    (path := tmp_path / "old.mlstudio").write_text(json.dumps(scene))
    assert run("fit", str(path), "--model", "lda")["classes"] == ["fraud", "ok"]


def test_a_file_with_no_labels_says_so(run, typed, capsys):
    file = typed("a,class,b 1.5,,2.5 2.5,,1.1 3.5,,0.4")
    assert main(["fit", file]) == 2
    assert "“class” has no labels" in capsys.readouterr().err
    assert run("fit", file, "--model", "kmeans:k=2")["features"] == ["a", "b"]


def test_course_files(run, cases, capsys):
    codes = str(cases / "code_first_no_header.data")
    assert run("evaluate", codes, "--model", "knn:k=1", "--method", "loo")["metrics"]["error"] == 0
    assert run("fit", str(cases / "rare_fraud.csv"))["classes"] == ["ok", "fraud"]
    assert main(["fit", str(cases / "unlabelled_test.arff")]) == 2
    assert "“class” has no labels" in capsys.readouterr().err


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
        (["--lang", "zh_CN", "models"], "线性判别分析"),
        (["--lang=zh_CN", "models"], "线性判别分析"),
        (["fit", "FILE", "--target", "a", "--model", "lda"], "(intercept)"),
        (["fit", "FILE", "--target", "a", "--model", "svm:multiclass=ovo"], " / "),
        (["fit", "FILE", "--model", "svm:kernel=poly"], "dual_objective"),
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
        (["fitt", "FILE"], "fitt"),
        (["--lang", "fit"], "--lang"),
        (["fit", "FILE", "--colour"], "--colour"),
        (["fit"], "FILE"),
        (["compare", "FILE", "--model", "lda", "--model", "kmeans"], "same data"),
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
