import numpy as np
import pytest

from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.scenes import decode, encode
from mlstudio.core.files.tables import read_text
from mlstudio.core.scene import analysis, changes
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.table_edits import renamed, typed, with_kind, with_levels, with_role

FIRST = np.array([0])


@pytest.fixture
def scene():
    rows = "1.5,2,high,a\n2.5,7,low,b\n3.5,2,mid,a\n4.5,9,,b\n0.5,7,low,a\n"
    return changes.scene_of(read_text("u,v,size,y\n" + rows, "t"))


def cells(scene, name):
    column = decode(encode(scene), "saved").data.column(name)  # whatever is edited must reopen
    return [column.text(value) for value in column.values]


@pytest.mark.parametrize(("text", "cell"), [(" −2e1 ", "-20"), ("１。５", "1.5"), ("", "")])
def test_numbers(scene, text, cell):
    assert cells(typed(scene, FIRST, "u", text), "u")[0] == cell


@pytest.mark.parametrize("text", ["abc", "1,5", "nan", "inf", "1e200", "1_0", "=1+1", "10²"])
def test_what_is_no_number_is_refused(scene, text):
    with pytest.raises(StudioError):
        typed(scene, FIRST, "u", text)


def test_the_same_value_is_no_edit(scene):
    assert typed(scene, FIRST, "u", "1.50") is scene
    assert typed(scene, np.array([3]), "size", "") is scene


def test_new_classes_up_to_the_limit(scene):
    for k in range(48):
        scene = typed(scene, FIRST, "y", f"=1+{k}")
    assert cells(scene, "y")[:2] == ["=1+47", "b"]
    with pytest.raises(StudioError, match="50"):
        typed(scene, FIRST, "y", "one more")


def test_an_order_changes_the_codes_and_not_the_words(scene):
    ordered = with_levels(scene, "size", [("low", "low"), ("mid", "medium"), ("high", "high")])
    assert cells(ordered, "size") == ["high", "low", "medium", "", "low"]
    assert analysis.trained(ordered).problem.X[:, 2].tolist() == [2, 0, 1, 0, 0]


def test_renaming_keeps_the_axes_and_the_positive_class(scene):
    scene = changes.change(scene, {"view.x": "v", "view.y": "u", "data.positive": "a"})
    after = with_levels(renamed(renamed(scene, "v", "w"), "y", "z"), "z", [("a", "b"), ("b", "a")])
    assert (layout_of(after).x.label, after.data.positive) == ("w", "b")
    assert cells(after, "z")[:2] == ["b", "a"]
    assert analysis.trained(after).fit.objective == analysis.trained(scene).fit.objective


@pytest.mark.parametrize("name", ["", " ", "b"])
def test_names_are_distinct_and_not_empty(scene, name):
    with pytest.raises(StudioError):
        with_levels(scene, "y", [("a", name), ("b", "b")])
    with pytest.raises(StudioError):
        renamed(scene, "u", name.replace("b", "v"))


def test_roles_and_kinds_choose_the_task(scene):
    assert "v" not in with_role(scene, "v", "ignored").data.features
    assert with_role(scene, "y", "ignored").spec.id == "kmeans"
    regression = with_role(scene, "v", "target")
    assert regression.spec.id == "least-squares"
    classes = with_kind(regression, "v", "ordinal")
    assert (classes.spec.id, classes.data.labels) == ("logistic", ("2", "7", "9"))
    assert cells(with_kind(classes, "v", "numeric"), "v") == cells(scene, "v")
    with pytest.raises(StudioError, match="not a number"):
        with_kind(scene, "size", "numeric")
