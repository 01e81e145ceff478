"""A lesson written for release 0.1.0 keeps its numbers, although the defaults have changed."""

import pytest

from mlstudio.core.lessons.reading import read_lesson
from mlstudio.core.lessons.scenes import scenes_of

LESSON = '''# Old
{head}
## Words
```toml
table = """
site, y
A, 1
B, 5
C, 9
"""
model.solver = "gd"
```
## Units
```toml
data = "wine"
models = ["svm:C=2", "lda", "knn:standardize=true", "mlp:l2=0.3"]
```
'''


def models(tmp_path, head):
    (path := tmp_path / "lesson.md").write_text(LESSON.format(head=head), encoding="utf-8")
    return [str(spec) for start, _answer in scenes_of(read_lesson(path)) for spec in start.models]


def test_without_a_format_the_old_defaults_are_spelled_out(tmp_path):
    assert models(tmp_path, "") == [
        "least-squares:solver=gd,rate=0.1,standardize=false,words=indicators",
        "svm:C=2,standardize=false,multiclass=ovr",
        "lda:priors=equal,standardize=false",
        "knn:standardize=true",
        "mlp:standardize=false",
    ]


def test_format_2_has_today_s(tmp_path):
    expected = ["least-squares:solver=gd", "svm:C=2", "lda", "knn:standardize=true", "mlp"]
    assert models(tmp_path, "```toml\nformat = 2\n```") == expected


def test_a_later_format_is_refused(tmp_path):
    with pytest.raises(ValueError, match="format"):
        models(tmp_path, "```toml\nformat = 3\n```")
