"""Settings from older scene and lesson files, put so that their numbers stay the same."""

import numpy as np

from mlstudio.core.base.i18n import N_
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.sample import is_drawn
from mlstudio.core.files.saved_data import Values
from mlstudio.core.learning.spec import Spec
from mlstudio.core.models import spec_of

OWN_MODEL = "student"  # an old file may name it, but no file may call for code
# Version 1's defaults for settings that were left out, or did not exist yet.
_DEFAULTS_IN_VERSION_1: dict[str, Values] = {
    "least-squares": {"rate": 0.1},
    "logistic": {"rate": 1.0},
    "lda": {"priors": "equal"},
    "mlp": {"l2": 0.05},
    "naive-bayes": {"variance": "likeliest"},
    "tree": {"criterion": "gini"},
}
_ONCE_ON_INDICATORS = (
    "least-squares",
    "logistic",
    "log-linear",
    "glm",
    "lda",
    "naive-bayes",
    "tree",
)
# A scene holds the English of its notes on reading. These keep version 1's in the catalogue.
# fmt: off
_NOTES_IN_VERSION_1 = (
    N_("In “{word}” on line {line}, the point is taken to mark decimals. If it marks thousands, "
       "choose the comma as the decimal mark."),
    N_("In “{word}” on line {line}, the comma is taken to mark thousands. If it marks decimals, "
       "choose that decimal mark."),
    N_("Further notes like these, on other columns: {count}."),
    N_("Two columns are called “{old}”, so the second is now “{name}”. Columns renamed: {count}."),
    N_("“{name}” mixes numbers with words, such as “{word}” in row {row} (line {line}), so it is "
       "read as categories."),
    N_("“{name}” holds numbers, but row {row} (line {line}) has “{word}”. Such cells, counted as "
       "missing: {count}."),
    N_("In “{name}”, “{second}” is read as “{first}”, and so with any like it. To keep them apart, "
       "choose the column’s kind when opening."),
    N_("Line {line} (“{text}”) is not a row of the table. Lines skipped: {count}."),
    N_("Line {line} has too few cells, so its last ones count as missing. Such lines: {count}."),
    N_("“{name}” holds {count:,} different words, too many to learn from, so it is set aside."),
    N_("The last column is a date, so “{name}” is the target."),
)
# fmt: on


def from_version_1(model: str, saved: Values, data: Dataset) -> Values:
    """The old way is spelled out only where these data could tell it from the new one."""
    settings: Values = {"standardize": False, **_DEFAULTS_IN_VERSION_1.get(model, {}), **saved}
    if is_drawn(data) and settings["standardize"] is False:
        settings["standardize"] = "auto"
    others = [column for column in data.columns if column.name != data.target]
    if model in _ONCE_ON_INDICATORS and any(c.levels or np.isnan(c.values).any() for c in others):
        settings["words"] = "indicators"
    usual_scheme = settings.get("multiclass", "auto") == "auto"
    if model in ("svm", "hard-svm") and usual_scheme and len(data.labels or ()) > 2:
        settings["multiclass"] = "ovr"
    return settings


def as_in_format_1(spec: Spec, data: Dataset, script: str) -> Spec:
    """`spec` with the old default for each setting that a lesson's `script` did not choose."""
    chosen = dict(spec.settings)
    for parameter in spec.parameters:
        # Of today's defaults, only a network's l2 could be asked for in version 1.
        asked = parameter.key == "l2" and "l2" in script
        if chosen[parameter.key] == parameter.default and not asked:
            del chosen[parameter.key]
    return spec_of(spec.id, from_version_1(spec.id, chosen, data))
