import pytest

from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.generators import generate
from mlstudio.core.models import student
from mlstudio.core.scene import Scene, analysis
from tests.displays import display_of


def shown_fit(path, body):
    source = f"def fit(X, y):\n    {body}\ndef predict(model, X):\n    return [1] * len(X)\n"
    path.write_text(source, "utf-8")
    return display_of(analysis.trained(Scene(generate("overlapping"), (student.spec(path),))))


def test_the_end_of_what_a_model_prints_is_shown_and_all_is_passed_on(tmp_path, capsys):
    *_blocks, shown = shown_fit(tmp_path / "m.py", "for k in range(500): print('R²', k)").summary()
    assert shown.text.splitlines() == [f"R² {k}" for k in range(488, 500)]
    assert len(capsys.readouterr().out.splitlines()) == 500


def test_an_error_comes_with_what_was_printed_before_it(tmp_path):
    with pytest.raises(Refusal, match=r"line 2: ZeroDivisionError.*printed: \{w\} = 3$"):
        shown_fit(tmp_path / "m.py", "print('{w} =', 3); 1 / 0")
