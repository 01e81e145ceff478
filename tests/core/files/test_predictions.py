import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from mlstudio.core.data import bundled
from mlstudio.core.files.predictions import predictions_csv
from mlstudio.core.files.tables import ReadOptions, choose, read_text
from mlstudio.core.scene.changes import change, example, scene_of


def test_predictions_come_from_the_training_rows():
    scene = change(scene_of(bundled.load("watermelon-3a")), {"testing.method": "holdout"})
    raw = predictions_csv(scene)
    assert raw.startswith(b"\xef\xbb\xbf")
    frame = pd.read_csv(io.BytesIO(raw))
    X, train = frame[["密度", "含糖率"]], frame["好瓜 → role"] == "train"
    assert frame["好瓜 → role"].value_counts().to_dict() == {"train": 14, "test": 3}
    oracle = LogisticRegression(C=np.inf, tol=1e-10).fit(X[train], frame["好瓜"][train])
    assert frame["好瓜 → predicted"].tolist() == oracle.predict(X).tolist()
    assert np.allclose(frame["好瓜 → probability of 是"], oracle.predict_proba(X)[:, 1], atol=1e-5)


def test_names_stay_text_and_the_file_reads_back(read, cells):
    text = '=1+1\t@x\t"""); print("""\n'
    text += "-1\t-2.5\t+a\n=A1\t1e-9\t'=b\n-1\t\t''=c\n=A1\t4\t+a\n\t5\t+a\n"
    data = choose(read_text(text, options=ReadOptions(kinds={"1": "categorical"})), target=1)
    raw = predictions_csv(scene_of(data))
    header, first, second, *_rest, last = raw.decode("utf-8-sig").splitlines()
    assert header.startswith('\'=1+1,\'@x,"""); print(""","\'=1+1 → predicted"')
    assert first.startswith("-1,-2.5,'+a,") and second.startswith("'=A1,")
    assert last.endswith('"left out"')
    again = read(raw, kinds={"1": "categorical"})
    assert dict(list(cells(again).items())[:3]) == cells(data)
    assert (again.target, again.features) == (data.target, data.features)


@pytest.mark.parametrize(
    ("model", "name"),
    [("least-squares", "predicted"), ("svm", "score"), ("kmeans", "cluster"), ("kde", "density")],
)
def test_every_task_has_its_column(read, model, name):
    scene = change(example(), {"model": model})
    data = read(predictions_csv(scene))
    assert np.isfinite(data.column(f"y → {name}").values).sum() == len(scene.data)
    assert (data.target, data.features) == ("y", scene.data.features)
