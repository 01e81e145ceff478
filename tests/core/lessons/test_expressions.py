from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlstudio.core.base.blocks import Formula
from mlstudio.core.base.expressions import Fact, expression
from mlstudio.core.base.notes import StudioError
from mlstudio.core.lessons.text import filled, prose, text_blocks

VALUES = {
    "model.C": Fact(10.0),
    "model": Fact("svm"),
    "tile.error": Fact(0.3679, share=True),
    "fit.b": Fact(-0.25),
    "note.not-separable": Fact(0),
    "row.1.class": Fact(1, text="<b>$x$</b>"),
    "at(1, -2).score": Fact(3.0),
}


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("0 < model.C <= 10", True),
        ("0 < model.C < 10", False),
        ("0.1 + 0.2 == 0.3", True),
        ("0.1 + 0.2 > 0.3", False),
        ("2 + 3 * 2 ^ 2 - 8 / 4 / 2 == 13", True),
        ("-2 ^ 2 == -4", True),
        ("tile.error ~ 36.8%", True),
        ("tile.error ~ 36.7%", False),
        ("fit.b ~ -0.3", True),
        ("model == 'svm'", True),
        ("model > 1", False),
        ("not note.not-separable", True),
        ("note.not-separable or sqrt(abs(fit.b)) == 0.5", True),
        ("at(1, -2).score == 3", True),
        ("fit.missing != 1", False),
        ("not fit.missing", False),
        ("not fit.missing > 1", False),
        ("1 / 0 > 1", False),
    ],
)
def test_comparisons(text, truth):
    assert expression(text).holds(VALUES) is truth


@pytest.mark.parametrize("text", ["", "model.C >", "a = 1", "print('x')", "(" * 99, "1 +" * 99])
def test_nonsense_is_refused(text):
    with pytest.raises(StudioError, match=r"Cannot read|no function|too long"):
        expression(text)


@given(st.lists(st.sampled_from([*"()+-*/^~<", "model", "fit.b", "9e999", "0", "not", "ln", "'"])))
def test_any_text_gives_a_value_or_an_error(tokens):
    with suppress(StudioError):
        assert filled(f"[[{' '.join(tokens)}]]", VALUES)


def test_live_numbers_are_formatted_for_prose_and_for_formulas():
    text = "[[tile.error]] [[tile.error:2]] [[fit.b:%]] [[fit.b:+]] [[fit.b]] [[fit.none]]"
    assert filled(text, VALUES) == "36.8% 0.37 −25.0% − 0.250 −0.250 —"
    assert filled(text, VALUES, latex=True) == r"36.8\% 0.37 {-}25.0\% - 0.250 {-}0.250 \text{—}"


def test_formulas_are_told_from_prose():
    first, shown = text_blocks("**A** $a_1*b*c$ costs \\$5\n$$\nx\n= [[model.C]]\n$$", VALUES)
    assert first.html == "<p><strong>A</strong> <img> costs $5</p>\n"
    assert first.formulas == ("a_1*b*c",)
    assert shown == Formula(("x", "= 10"))


def test_markup_links_and_images_stay_text():
    made = prose('<img> <img src="a.png"> ![a](a.png) [a](b.html) [[row.1.class]]', VALUES)
    assert made.html.count("<") == 2 and "![a](a.png)" in made.html and not made.formulas
