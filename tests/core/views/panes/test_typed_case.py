"""One typed case: its prediction, its intervals and what is said of it."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from mlstudio.core.base.blocks import Text, Tiles
from mlstudio.core.base.numerals import number
from mlstudio.core.files.tables import read_text
from mlstudio.core.models import spec_of
from mlstudio.core.scene import changes
from mlstudio.core.views.panes import typed_case
from tests.course_tables import passengers

TABLE = passengers(80, 3).dropna()[["age", "sex", "fare"]]
CASE = pd.DataFrame({"age": [40], "sex": ["male"]})


def answer(age, *first):
    data = read_text(TABLE.to_csv(index=False), "fares.csv")
    scene = changes.scene_of(data, spec_of("least-squares"))
    for change in (*first, {"case.age": str(age), "case.sex": "male"}):
        scene = changes.change(scene, change)
    blocks = list(typed_case.answer(scene))
    tiles = {tile.key: tile for b in blocks if isinstance(b, Tiles) for tile in b.tiles}
    return tiles, [block.text for block in blocks if isinstance(block, Text)]


def test_the_intervals_are_those_of_statsmodels():
    tiles, said = answer(40)
    peer = ols("fare ~ age + sex", TABLE).fit().get_prediction(CASE)
    assert tiles["case"].value == pytest.approx(peer.predicted_mean[0]) and not said
    for key, of_one in (("case_confidence", False), ("case_prediction", True)):
        ((low, high),) = peer.conf_int(obs=of_one)
        assert tiles[key].word == f"{number(low, 4)} to {number(high, 4)}"


def test_a_logarithm_is_given_in_plain_units_too():
    tiles, _said = answer(
        40, {"data.derive": "cost=ln(fare)"}, {"data.target": "cost"}, {"data.features": ["age"]}
    )
    peer = ols("np.log(fare) ~ age", TABLE).fit().predict(CASE)
    assert tiles["case_exp"].value == pytest.approx(np.exp(peer[0]))


def test_a_value_beyond_the_table_is_named():
    (said,) = answer(400)[1]
    assert "such a value of age" in said


@pytest.mark.parametrize(
    ("cells", "typed", "value"),
    [("3.5%|12%", "8％", 0.08), ("170cm|182cm", "175 cm", 175), ("1,5|2,25", "1,75", 1.75)],
)
def test_a_number_can_be_typed_as_the_file_wrote_it(cells, typed, value):
    rows = (f"{cell};{k}" for k, cell in enumerate(cells.split("|")))
    scene = changes.scene_of(read_text("\n".join(["x;y", *rows]), "train.csv"))
    for text in (typed, str(value)):
        case = typed_case.case_table(changes.change(scene, {"case.x": text}))
        assert case.column("x").values == pytest.approx([value])
