"""A project's other files: opening a test set or new rows, and handing out the predictions."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QApplication

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Refusal, StudioError
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.data.matching import counterparts
from mlstudio.core.data.test_sets import with_test_set
from mlstudio.core.files.predictions import Form
from mlstudio.core.files.reading import ReadOptions
from mlstudio.core.files.second_table import read_like
from mlstudio.core.files.tables import SUFFIXES
from mlstudio.core.jobs.single import single
from mlstudio.core.scene import Scene
from mlstudio.core.scene.changes import with_test_choice
from mlstudio.core.views.panes.data_controls import data_title
from mlstudio.core.views.panes.predict import predictions_file, predictions_text
from mlstudio.ui.files import pickers
from mlstudio.ui.files.file_tasks import FileTask, FileTaskQueue
from mlstudio.ui.files.options import OptionsDialog
from mlstudio.ui.jobs import place_for
from mlstudio.ui.shell import Shell

T = TypeVar("T")
_AUTOMATIC = ReadOptions()


class SecondFiles:
    def __init__(
        self, window: Shell, file_tasks: FileTaskQueue, write: Callable[[Path, bytes], None]
    ) -> None:
        self.window, self.session = window, window.session
        self._file_tasks, self._write = file_tasks, write

    def run(self, command: str) -> None:
        self.window.typing.finish()
        match command:
            case "open-test-set":
                self._ask(_("Open a test file"), self.test_on)
            case "open-new-rows":
                self._ask(_("Open the rows to predict"), self.predict)
            case "paste-new-rows" if "\n" in (text := QApplication.clipboard().text()).strip():
                self.read(text, self.predict)
            case "paste-new-rows":
                text = _("In a spreadsheet, copy some rows together with their columns’ names.")
                self.window.say(text)
            case "copy-predictions":
                self._compute(predictions_text, lambda text: self.session.change({"copy": text}))
            case "export-rows":
                self._export("rows")
            case "export-ids":
                self._export("ids")
            case "export-answers":
                self._export("answers")

    def read(
        self, source: Path | str, then: Callable[[Dataset], None], options: ReadOptions = _AUTOMATIC
    ) -> None:
        data = self.session.scene.data

        def job() -> Iterator[Dataset]:
            yield read_like(source, data, options, task.advance)

        def fail(error: Exception) -> None:
            def again() -> None:
                OptionsDialog(self.window, source, options, partial(self.read, source, then)).show()

            if isinstance(error, StudioError):
                self.window.say(str(error), {_("Open with options…"): again})
            else:
                self.session.report(error)

        name = source.name if isinstance(source, Path) else _("Pasted table")
        task = FileTask(_("Opening “{name}”…", name=name), job, then, on_error=fail)
        self._file_tasks.run(task)

    def offer(self, source: Path | str, earlier: Scene) -> None:
        """The table that has just been opened may be meant for the model of the `earlier` one."""
        own, other = earlier.data, self.session.scene.data
        shared = counterparts(own, other).keys()
        columns = {c.name for c in own.columns if not c.formula} - {own.target}
        if not own.task.supervised or own.title == other.title or not columns <= shared:
            return

        def use(then: Callable[[Dataset], None]) -> None:
            self.session.go(earlier)
            self.read(source, then)

        choices = {_("Predict its rows"): partial(use, self.predict)}
        if own.target in shared:
            choices[_("Test on it")] = partial(use, self.test_on)
        text = _(
            "This file has the features of “{name}”. Use that model on it?", name=data_title(own)
        )
        self.window.confirm(text, choices)
        self.window.banner.while_true(
            self.session.changed, lambda: self.session.scene.data is other
        )

    def test_on(self, other: Dataset) -> None:
        scene = self.session.scene
        try:
            scene = with_test_choice(scene, replace(with_test_set(scene.data, other), edited=True))
        except Refusal as refusal:
            unlabelled = refusal.note.code == "no-test-labels"
            instead = {_("Predict its rows instead"): partial(self.predict, other)}
            self.window.say(str(refusal), instead if unlabelled else {})
        else:
            self._show(scene, "lock")

    def predict(self, other: Dataset) -> None:
        self._show(replace(self.session.scene, new=other), "predict")

    def _show(self, scene: Scene, part: str) -> None:
        self.window.banner.dismiss()
        self.session.go(scene.with_view(part=part, figure=""))
        self.window.show_page("project")

    def _ask(self, title: str, then: Callable[[Dataset], None]) -> None:
        tables = _("Table files") + f" ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"
        if path := pickers.ask_to_open(self.window, title, [tables, _("All files") + " (*)"]):
            self.read(path, then)

    def _export(self, form: Form) -> None:
        if (new := self.session.scene.new) is not None:
            name = _("{name} predictions", name=new.title.rpartition(".")[0] or new.title)
            if path := pickers.ask_to_save(self.window, _("Export"), name, "CSV", ".csv"):
                self._compute(partial(predictions_file, form=form), partial(self._write, path))

    def _compute(self, work: Callable[[Scene], T], then: Callable[[T], object]) -> None:
        scene = self.session.scene
        job, title = partial(single, work, scene), _("Predicting every row…")
        if scene.new is not None:
            self._file_tasks.run(FileTask(title, job, then, place_for(scene, "thread")))
