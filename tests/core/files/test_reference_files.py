import numpy as np
import pandas as pd
from scipy.io import arff
from sklearn.datasets import load_svmlight_file

from mlstudio.core.files.tables import inspect_report, preview, read_table


def test_every_file_is_read_as_its_answers_say(reference, answers):
    for name, expected in answers["files"].items():
        data = read_table(reference / name)
        report, names = inspect_report(data), [column.name for column in data.columns]
        gaps = np.isnan([column.values for column in data.columns])
        found = {
            "rows": report["rows"],
            "columns": len(names),
            "column_names": names,
            "missing_cells": report["missing_cells"],
            "complete_rows": int((~gaps.any(axis=0)).sum()),
        }
        assert found == {key: expected.get(key, found[key]) for key in found}, name
        if expected["target"] is not None:
            assert data.target == (names[-1] if expected["target"] == -1 else expected["target"])
            assert report["classes"] == expected.get("class_counts"), name
        ignored = [column["name"] for column in report["columns"] if column["role"] == "ignored"]
        assert ignored == ([expected["id_column"]] if "id_column" in expected else []), name
        glance = preview(reference / name)
        assert (glance.format, data.title) == (expected["format"], name)
        if glance.format == "delimited":
            assert glance.options.separator == expected["delimiter"], name
            assert glance.options.header == expected["header"], name


def test_cells_agree_with_pandas(reference, cells):
    for path in reference.glob("*.csv"):
        encoding = "gbk" if "gbk" in path.name else "utf-8"
        separator = ";" if "wine" in path.name else ","
        frame = pd.read_csv(path, sep=separator, encoding=encoding)
        for name, found in cells(read_table(path)).items():
            expected = [None if pd.isna(cell) else cell for cell in frame[name]]
            assert found in (expected, list(map(str, expected))), (path.name, name)


def test_libsvm_agrees_with_scikit_learn(reference):
    X, y = load_svmlight_file(str(reference / "heart_scale"))
    data = read_table(reference / "heart_scale")
    assert np.array_equal([data.column(name).values for name in data.features], X.toarray().T)
    assert np.array_equal(data.column("label").as_numbers().values, y)


def test_arff_agrees_with_scipy(reference, cells):
    records, _meta = arff.loadarff(reference / "weather.numeric.arff")
    for name, found in cells(read_table(reference / "weather.numeric.arff")).items():
        assert found == [c.decode() if isinstance(c, bytes) else c for c in records[name]]
