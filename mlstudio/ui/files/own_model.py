"""Loading the student's own model, and loading it again whenever its file is saved."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from mlstudio.core.base.i18n import _
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.learning.spec import Spec
from mlstudio.core.scene.changes import with_model
from mlstudio.ui.files import pickers
from mlstudio.ui.files.save_tracker import stamp_of
from mlstudio.ui.shell import Shell


class OwnModel(QObject):
    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        # A watcher would lose a file that an editor replaces, and is deaf on network drives.
        self._watch = QTimer(self, interval=300)
        self._watch.timeout.connect(self._reload)

    def ask(self) -> None:
        title = _("Load your own model: the file will be run")
        if path := pickers.ask_to_open(self.window, title, [_("Python files") + " (*.py)"]):
            self.load(path)

    def load(self, path: Path) -> None:
        from mlstudio.core.models import student

        with self.session.reporting():
            self.session.go(with_model(self.session.scene, student.spec(path, stamp_of(path))))
            self.window.show_page("compare" if self.window.page == "compare" else "explore")
            self._watch.start()

    def save_example(self) -> None:
        from mlstudio.core.models.student import EXAMPLE

        title = _("Save an example model")
        if path := pickers.ask_to_save(self.window, title, "my_model", _("Python files"), ".py"):
            with self.session.reporting():
                write_atomically(path, EXAMPLE.read_bytes())
                text = _("Saved “{name}”. Load it, then change it in any editor.", name=path.name)
                self.window.confirm(text, {_("Load it"): partial(self.load, path)})

    def _reload(self) -> None:
        """It is no step in the history, since undo cannot bring back a file's old contents."""
        scene = self.session.scene
        if (models := tuple(map(_latest, scene.models))) != scene.models:
            self.session.history.scene = replace(scene, models=models)
            self.session.changed.emit()


def _latest(spec: Spec) -> Spec:
    if spec.model.runs_user_code:
        return spec.but(revision=stamp_of(spec.settings["path"].path))
    return spec
