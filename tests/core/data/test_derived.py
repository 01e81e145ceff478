import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import edits, targets
from mlstudio.core.data.derived import with_derived, with_stated, without_derived
from mlstudio.core.files import scenes
from mlstudio.core.files.tables import read_text
from mlstudio.core.scene import analysis, changes
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views import table_edits

TEXT = """TV,Radio,petal length,收入(元),sex,day,year,a-b,price
2.5,4,1.5,100,female,2004-12-31,1,7,10.5
3,,2.5,0,male,2005-01-03,2,8,20.25
-1,2,3.5,2500,,2005-06-15,3,9,30.5
4,0.5,4.5,40,female,2006-02-28,4,1,15.75
"""
NAN = np.nan


@pytest.fixture
def data():
    return read_text(TEXT, "made up")


def derived(data, formula):
    return with_derived(data, "new", formula).column("new").values


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("TV*Radio", [10, NAN, -2, 2]),
        ("tv × RADIO", [10, NAN, -2, 2]),
        ("TV**2 - TV²", [0, 0, 0, 0]),
        ("-TV^2", [-6.25, -9, -1, -16]),
        ("petal length/2", [0.75, 1.25, 1.75, 2.25]),
        ("`petal length`-TV", [-1, -0.5, 4.5, 0.5]),
        ("LN（收入(元)）", [np.log(100), NAN, np.log(2500), np.log(40)]),
        ("1/收入(元)", [0.01, NAN, 0.0004, 0.025]),
        ("a-b*2", [14, 16, 18, 2]),
        ("sqrt(TV)", [2.5**0.5, 3**0.5, NAN, 2]),
        ('sex == "female"', [1, 0, NAN, 1]),
        ('sex in ("male", "female") and year in (1, 3, 4)', [1, 0, NAN, 1]),
        ("sex ＝ “female”", [1, 0, NAN, 1]),
        ("sex != 'female' or TV < 0", [0, 1, 1, 0]),
        ("Radio > 1 and TV < 3", [1, 0, 1, 0]),
        ("not Radio > 1", [0, NAN, 0, 1]),
        ("missing(Radio) + missing(sex)", [0, 1, 1, 0]),
        ("year(day) + year", [2005, 2007, 2008, 2010]),
        ("month(day)*10 + weekday(day)", [125, 11, 63, 22]),
        ("day >= 2005-01-03", [0, 1, 1, 1]),
        ("TV*1e-1 + .5 + 10%", [0.85, 0.9, 0.5, 1]),
    ],
)
def test_formulas_as_people_type_them(data, formula, expected):
    np.testing.assert_allclose(derived(data, formula), expected)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("TV*Newspaper", "no column “Newspaper”"),
        ("log(TV)", "no function “log”"),
        ("sex*2", "“sex” holds words"),
        ('sex > "female"', "“sex” holds words"),
        ('TV == "high"', "with a word"),
        ("TV*", "Cannot read"),
        ("TV Radio", "Cannot read"),
        ("2+2", "at least one column"),
        ("sex", "compute a number"),
        ("ln(-abs(TV))", "no value in any row"),
        ("new + 1", "no column “new”"),
        ("__import__('os').system('x')", "no function"),
        ("TV.__class__", "Cannot read"),
        ("TV+" * 200 + "1", "too long"),
        ("-" * 390 + "TV*", "Cannot read"),
    ],
)
def test_a_bad_formula_names_its_fault(data, formula, cause):
    with pytest.raises(StudioError, match=cause):
        derived(data, formula)


FORMULAS = st.recursive(
    st.sampled_from(["TV", "Radio", "price", "2.0", "0.5"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from("+-*/"), inner).map(" ".join)
        | inner.map("({})".format)
        | inner.map("abs({})".format)
    ),
    max_leaves=8,
)


@given(FORMULAS)
def test_arithmetic_agrees_with_pandas(formula):
    data, formula = read_text(TEXT), f"TV + {formula}"
    frame = pd.DataFrame({name: data.column(name).values for name in ("TV", "Radio", "price")})
    try:
        ours = derived(data, formula)
    except StudioError as error:
        assert "no value" in str(error)
        return
    known = ~np.isnan(ours)
    np.testing.assert_allclose(ours[known], frame.eval(formula, engine="python")[known])


@given(st.text("TVRadio`\"'“()=*^-.1e%²<& ", max_size=12))
def test_any_text_gives_a_column_or_a_message(text):
    try:
        assert with_stated(read_text(TEXT), text).columns[-1].formula
    except StudioError as error:
        assert str(error)


def test_it_follows_edits_renaming_and_saving(data):
    scene = changes.change(changes.scene_of(data), {"data.derive": "both=TV*Radio"})
    scene = changes.change(scene, {"data.derive": 'hers=both*(sex=="female")'})
    scene = table_edits.typed(scene, np.array([1]), "Radio", "10")
    scene = table_edits.renamed(scene, "TV", "电视 广告")
    scene = table_edits.with_levels(scene, "sex", [("female", 'F"'), ("male", "M")])
    scene = changes.with_edit(
        scene, edits.add_rows(scene.data, {"电视 广告": 2, "Radio": 3, "sex": 0})
    )
    again = scenes.decode(scenes.encode(scene), "saved").data
    assert again.column("both").formula == "`电视 广告`*Radio"
    np.testing.assert_allclose(again.column("both").values, [10, 30, -2, 2, 6])
    np.testing.assert_allclose(again.column("hers").values, [10, 0, NAN, 2, 6])
    with pytest.raises(StudioError, match="by a formula"):
        table_edits.typed(scene, np.array([1]), "both", "1")
    with pytest.raises(StudioError, match="“hers” is derived from"):
        without_derived(again, "both")


def test_a_saved_formula_is_checked(data):
    scene = changes.change(changes.scene_of(data), {"data.derive": "both=TV*Radio"})
    with pytest.raises(StudioError, match="no function “exec”"):
        scenes.decode(scenes.encode(scene).replace(b"TV*Radio", b"exec(TV)"), "saved")


def test_a_later_column_cannot_change_a_formula(data):
    data = with_derived(with_derived(data, "gap", "TV-Radio"), "TV-Radio", "TV*100")
    data = edits.set_cells(data, np.array([0]), {"TV": 5.0})
    assert data.column("gap").values[0] == 1


def test_what_is_tied_to_the_target_is_set_aside(data):
    data = with_derived(with_derived(data, "log price", "ln(price)"), "each", "price/TV")
    assert not {"log price", "each"} & {*data.features, *targets.usable(data)}
    logged = targets.with_target(data, "log price")
    assert not {"price", "each"} & set(logged.features)
    assert "TV" in logged.features
    assert "price" in targets.with_target(logged, "Radio").features


def test_a_derived_target_can_be_classes(data):
    data = targets.with_target(with_derived(data, "dear", "price > 20"), "dear")
    assert (data.labels, data.classes().tolist()) == (("0", "1"), [0, 1, 1, 0])
    assert edits.set_cells(data, np.array([0]), {"price": 99.0}).classes()[0] == 1


def test_the_canvas_works_the_formula_out_at_every_place():
    scene = changes.change(changes.example(), {"data": "xor", "model": "logistic:l2=0.01"})
    scene = changes.change(scene, {"data.derive": "x1*x2"})
    X = layout_of(scene).attributes(np.array([[2.0, 3], [-2, 3], [-2, -3]]))
    assert X[0].tolist() == [2, 3, 6]
    first, second, third = analysis.trained(scene).predict(X)
    assert first == third != second


def test_a_changed_formula_cannot_read_its_own_column(data):
    data = with_derived(with_derived(data, "a", "TV*2"), "b", "a + 1")
    with pytest.raises(StudioError, match="its own column, “b”"):
        with_derived(data, "a", "b*2")
