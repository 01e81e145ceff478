"""The student's own model: a Python file with `fit(X, y)` and `predict(model, X)`.

Running a file is never a side effect. No text can name this model or its file, so no saved scene,
lesson or command line can either: only `spec`, which the menu command calls, makes one.
"""

from dataclasses import dataclass
from pathlib import Path

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.parameters import Integer, Parameter, resolve
from mlstudio.core.base.paths import RESOURCES
from mlstudio.core.data.tasks import CLASSIFICATION, REGRESSION
from mlstudio.core.learning.model import Family, Model, always
from mlstudio.core.learning.spec import Spec, parameters_of
from mlstudio.core.models.student.algorithm import StudentFit
from mlstudio.core.models.student.show import StudentDisplay

EXAMPLE = RESOURCES / "examples" / "nearest_mean.py"


@dataclass(frozen=True)
class _Chosen:
    """A file that the user picked. No file format and no control can spell one."""

    path: Path

    def __str__(self) -> str:
        return self.path.name


@dataclass(frozen=True)
class _File(Parameter):
    def parse(self, value: object) -> _Chosen:
        if not isinstance(value, _Chosen):
            raise self.refuse(value)
        return value

    def allowed(self) -> str:
        return _("a file chosen from the menu")


def spec(path: str | Path, revision: int = 0) -> Spec:
    """The model in the file at `path`. Raise `revision` to have it read again."""
    given = {"path": _Chosen(Path(path).absolute()), "revision": revision}
    return Spec(MODEL, resolve(parameters_of(MODEL), given))


MODEL = Model(
    id="student",
    title=N_("Your own model"),
    summary=N_("A Python file of yours, with the functions fit(X, y) and predict(model, X)."),
    family=Family.OWN,
    rank=1,
    tasks=(CLASSIFICATION, REGRESSION),
    fit=StudentFit,
    display=StudentDisplay,
    parameters=(
        _File("path", N_("File"), None, hidden=True),
        Integer("revision", N_("Revision"), 0, 0, 2**53, hidden=True),
    ),
    multiclass=True,
    isolated=always,
    runs_user_code=True,
)
