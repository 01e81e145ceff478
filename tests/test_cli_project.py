"""Predicting, and testing on rows of one's own, from the command line."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mlstudio.cli import main
from tests.course_tables import passengers


@pytest.fixture
def project(tmp_path):
    """A training file, and a labelled one with its columns in another order and another form."""
    train, other = tmp_path / "train.csv", tmp_path / "other.csv"
    passengers(150, 1).to_csv(train, index=False)
    passengers(40, 2).iloc[:, ::-1].to_csv(other, index=False, sep=";", decimal=",")
    return str(train), str(other)


def test_predict_and_the_test_error_tell_of_the_same_predictions(run, project, tmp_path):
    (train, other), out, truth = project, tmp_path / "out.csv", passengers(40, 2)
    how = ["--model", "logistic", "--derive", "log fare=ln(fare)", "--features", "sex,age,log fare"]
    said = run("predict", train, other, *how, "-o", str(out))
    tested = run("evaluate", train, "--test", other, *how)
    assert (said["classes"], said["missing_cells"]) == (["no", "yes"], truth.age.isna().sum())
    assert tested["metrics"]["error"] == (truth.survived != said["predictions"]).mean()
    assert tested["baseline"] == (truth.survived != passengers(150, 1).survived.mode()[0]).mean()
    written = pd.read_csv(out, dtype={"id": str})
    assert written.id.tolist() == truth.id.tolist()
    np.testing.assert_allclose(written.iloc[:, -2:], said["probabilities"], rtol=1e-12)
    both = run("compare", train, "--test", other, *how, "--model", "svm")
    assert both["models"][0]["metrics"]["error"] == tested["metrics"]["error"]


def test_a_columns_values_can_choose_the_test_rows(run, project):
    (split,) = run("evaluate", project[0], "--test-where", "year = 2005")["splits"]
    late = (passengers(150, 1).year == 2005).sum()
    assert (split["train_rows"], split["test_rows"]) == (150 - late, late)


def test_predict_prints_ids_and_never_replaces_an_input(project, capsys):
    assert main(["predict", *project, "--model", "least-squares", "--target", "fare"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("002000,")
    assert main(["predict", *project, "--answers-only"]) == 0
    assert capsys.readouterr().out.splitlines()[0] == "id,survived"
    before = Path(project[1]).read_bytes()
    assert main(["predict", *project, "-o", project[1]]) == 2
    assert Path(project[1]).read_bytes() == before


def test_a_bundled_table_opens_by_its_id_unless_a_file_has_that_name(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("inspect", "iris")["rows"] == 150
    Path("iris").write_text("a,b\n1,2\n3,5\n")
    assert run("inspect", "iris")["rows"] == 2


def test_piped_predictions_keep_their_chinese_whatever_the_code_page():
    command = ["predict", "watermelon-3a", "watermelon-3a", "--model", "knn:k=1", "--answers-only"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-m", "mlstudio", *command], env=environment)
    answers = pd.read_csv(io.BytesIO(printed))["好瓜"]
    assert answers.value_counts().to_dict() == {"否": 9, "是": 8}
