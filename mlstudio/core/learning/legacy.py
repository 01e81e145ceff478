"""Shows a fit that has no `Display` of its own yet."""

# type: ignore
from mlstudio.core.learning.display import Display


class Legacy(Display):
    def __init__(self, trained, view):
        super().__init__(trained, view)
        self.symbol = getattr(self.fit, "symbol", "f(x)")
        self.player_title = getattr(self.fit, "solver", "")

    def _ask(self, name, default, *given):
        return getattr(self.fit, name)(*given) if hasattr(self.fit, name) else default

    def marks(self, plane):
        return self._ask("marks", (), plane)

    def groups(self):
        return self._ask("groups", ())

    def facts(self, row):
        return self._ask("facts", (), self.problem.ids[row])

    def probe(self, x, plane):
        return self._ask("probe", ((), ()), x, plane)

    def summary(self):
        return self._ask("summary", ())

    def details(self, plane):
        return self._ask("details", (), self.trained, plane)

    def maths(self):
        return self._ask("maths", (), self.trained)

    def challenge(self):
        from mlstudio.core.base.i18n import _

        text = getattr(self.fit, "challenge", "")
        return _(text) if text else ""

    def attempt(self, ends, plane):
        return self.fit.attempt(ends, plane)

    def steps(self):
        view = self.view
        return self._ask("steps", iter(()), view.get("start", ()), view.get("race", False))
