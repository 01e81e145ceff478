"""The tables that come with the studio."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.base.paths import RESOURCES
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.plain_table import plain_columns
from mlstudio.core.data.targets import ROW_NUMBER, with_usual_positive
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION, Task


@dataclass(frozen=True)
class Bundled:
    id: str
    title: str
    task: Task
    credit: str
    first: tuple[str, ...] = ()  # the attributes that make the most telling picture
    file: str = ""  # if it is not named after the id
    without: tuple[str, ...] = ()  # columns of that file that are no part of this table
    numbering: str = "编号"  # a column that is no attribute
    gaps: Mapping[str, list[int]] = field(default_factory=dict)  # rows, from 1, that lack a value


_ZHOU = N_("Zhou Zhihua, Machine Learning, Tsinghua University Press, 2016.")
_ANSCOMBE = N_("F. J. Anscombe, Graphs in Statistical Analysis, 1973.")
_MEASURED = ("密度", "含糖率")
_DESCRIBED = ("色泽", "根蒂", "敲声", "纹理", "脐部", "触感")

# fmt: off
_GAPS_OF_TABLE_4_4 = {
    "色泽": [1, 5, 13], "根蒂": [9, 17], "敲声": [3, 12],
    "纹理": [8, 10], "脐部": [6, 15], "触感": [2, 11],
}
BUNDLED = {entry.id: entry for entry in (
    Bundled("watermelon-3a", N_("Watermelons 3.0α"), CLASSIFICATION, _ZHOU,
            _MEASURED, "watermelon", _DESCRIBED),
    Bundled("watermelon-3", N_("Watermelons 3.0"), CLASSIFICATION, _ZHOU,
            _MEASURED, "watermelon"),
    Bundled("watermelon-2", N_("Watermelons 2.0"), CLASSIFICATION, _ZHOU,
            ("纹理", "脐部"), "watermelon", _MEASURED),
    Bundled("watermelon-2a", N_("Watermelons 2.0α, with gaps"), CLASSIFICATION, _ZHOU,
            ("纹理", "脐部"), "watermelon", _MEASURED, gaps=_GAPS_OF_TABLE_4_4),
    Bundled("iris", N_("Iris flowers"), CLASSIFICATION,
            N_("E. Anderson and R. A. Fisher, 1936. From scikit-learn; CC BY 4.0 at UCI."),
            ("petal length", "petal width")),
    Bundled("wine", N_("Wines"), CLASSIFICATION,
            N_("M. Forina and others, 1991. From scikit-learn; CC BY 4.0 at UCI."),
            ("alcohol", "flavanoids")),
    Bundled("breast-cancer", N_("Breast cancer"), CLASSIFICATION,
            N_("W. Wolberg, W. Street and O. Mangasarian, 1995. From scikit-learn; "
               "CC BY 4.0 at UCI."),
            ("worst radius", "worst texture")),
    Bundled("diabetes", N_("Diabetes"), REGRESSION,
            N_("B. Efron, T. Hastie, I. Johnstone and R. Tibshirani, 2004. From scikit-learn."),
            ("BMI", "log triglycerides")),
    Bundled("deliveries", N_("Food deliveries"), REGRESSION,
            N_("Made up by ML Studio for practice. These are not real orders."),
            numbering="order id"),
    Bundled("anscombe-1", N_("Anscombe 1: a line"), REGRESSION, _ANSCOMBE),
    Bundled("anscombe-2", N_("Anscombe 2: a curve"), REGRESSION, _ANSCOMBE),
    Bundled("anscombe-3", N_("Anscombe 3: an outlier"), REGRESSION, _ANSCOMBE),
    Bundled("anscombe-4", N_("Anscombe 4: one far point"), REGRESSION, _ANSCOMBE),
)}
# fmt: on
NEW_ROWS = ("deliveries-new",)  # with no target: they are to be predicted, and not learned from


def load(name: str) -> Dataset:
    """The table with the id `name`. Its title is in English, for `_` to translate."""
    if name in NEW_ROWS:
        return replace(Dataset.of(tuple(_columns(name)[0]), None, ()), title=f"{name}.csv")
    if name not in BUNDLED:
        known = ", ".join(BUNDLED)
        raise StudioError(_("There is no table “{name}”. Try: {known}.", name=name, known=known))
    entry = BUNDLED[name]
    found, encoding = _columns(entry.file or name)
    columns = tuple(_with_gaps(c, entry) for c in found if c.name not in entry.without)
    *names, target = (column.name for column in columns)
    rest = (other for other in names if other not in (*entry.first, entry.numbering))
    notes = tuple(Note("row-number", ROW_NUMBER, name=n) for n in names if n == entry.numbering)
    data = with_usual_positive(Dataset.of(columns, target, (*entry.first, *rest)))
    return replace(data, title=entry.title, source=name, encoding=encoding, notes=notes)


def _with_gaps(column: Column, entry: Bundled) -> Column:
    lacking = np.isin(np.arange(len(column.values)) + 1, entry.gaps.get(column.name, []))
    return replace(column, values=np.where(lacking, np.nan, column.values))


def _columns(file: str) -> tuple[list[Column], str]:
    """A file's columns, and its encoding if that matters."""
    text = (RESOURCES / "datasets" / f"{file}.csv").read_text(encoding="utf-8")
    columns = [c.with_levels(sorted(c.levels)) if c.levels else c for c in plain_columns(text)]
    return columns, "" if text.isascii() else "utf-8"


def is_bundled(name: object) -> bool:
    """Whether a command or a call means one of these tables: a file of that name comes first."""
    return name in (*BUNDLED, *NEW_ROWS) and not Path(str(name)).is_file()
