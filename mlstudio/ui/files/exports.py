"""The Export menu, and the one that a right click on a figure opens."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.jobs.runner import Job
from mlstudio.core.jobs.single import single
from mlstudio.ui.blocks.chart import ChartBlock
from mlstudio.ui.files import pickers
from mlstudio.ui.files.file_tasks import FileTask, FileTaskQueue
from mlstudio.ui.jobs import place_for
from mlstudio.ui.widgets import action, literal, menu_button

if TYPE_CHECKING:
    from mlstudio.ui.files.formats import Drawing
    from mlstudio.ui.window import Window

_PICTURES = {".png": N_("Save as PNG…"), ".svg": N_("Save as SVG…"), ".pdf": N_("Save as PDF…")}


class Exports(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.session.figure_menu.connect(self._pop_up)

    @property
    def file_tasks(self) -> FileTaskQueue:
        return self.window.documents.file_tasks

    def button(self, bar: QWidget) -> QToolButton:
        menu = QMenu(bar)
        copy = action(bar, _("Copy the picture"), self.copy, "Ctrl+Shift+C")
        menu.addAction(copy)
        self._offer_files(menu, None)
        of_canvas = menu.actions()[1:]
        charts = menu.addMenu(_("Charts"))
        menu.addSeparator()
        film = menu.addAction(_("The solver’s run as a GIF…"), partial(self._ask, ".gif", self.gif))
        of_canvas += [
            menu.addAction(_("Data with predictions…"), partial(self._ask, ".csv", self.csv)),
            menu.addAction(_("Python script…"), partial(self._ask, ".py", self.script)),
        ]
        menu.addAction(_("Report as a web page…"), partial(self._ask, ".html", self.report))

        def refresh() -> None:
            workspace = self.window.workspace
            film.setEnabled(workspace.player.isVisible() and workspace.player.isEnabled())
            for entry in of_canvas:
                entry.setEnabled(workspace.canvas.isVisible())
            self._list_charts(charts)

        menu.aboutToShow.connect(refresh)
        return menu_button(bar, _("Export"), "export", menu, "Ctrl+E")

    def copy(self, chart: Chart | None = None) -> None:
        from mlstudio.ui.files.formats import image_of

        def copy(drawing: "Drawing") -> None:
            QApplication.clipboard().setImage(image_of(drawing))
            self.window.say(_("The picture is on the clipboard."))

        self.window.typing.finish()
        if not self.window.workspace.canvas.isVisible():
            chart = chart or next(iter(self._charts()), None)
        self._draw(chart, copy)

    def picture(self, path: Path, chart: Chart | None = None) -> None:
        from mlstudio.ui.files.formats import encoded

        self._draw(chart, lambda drawing: self._write(path, encoded(drawing, path.suffix.lower())))

    def gif(self, path: Path) -> None:
        from mlstudio.core.views.canvas.figure import film
        from mlstudio.ui.files.figures import box_for
        from mlstudio.ui.files.film import gif

        scene = self.session.scene

        def encode(steps: Any) -> None:
            job = partial(gif, scene, steps, self.file_tasks.ask)
            self.file_tasks.run(
                FileTask(_("Drawing the animation…"), job, partial(self._write, path))
            )

        self._compute(_("Running the solver…"), partial(film, scene, box_for(scene)), encode)

    def csv(self, path: Path) -> None:
        from mlstudio.core.files.predictions import predictions_csv

        job = partial(single, predictions_csv, self.session.scene)
        self._compute(_("Predicting every row…"), job, partial(self._write, path))

    def script(self, path: Path) -> None:
        from mlstudio.core.views.script import whole_script

        job = partial(single, whole_script, self.session.scene)
        self._compute(_("Writing the script…"), job, lambda text: self._write(path, text.encode()))

    def report(self, path: Path) -> None:
        from mlstudio.core.views import report
        from mlstudio.ui.files import figures
        from mlstudio.ui.files.formats import image_of, png_of

        scene, title = self.session.scene, _("Making the report…")

        def png(draw: Callable[..., "Drawing"], *arguments: Any) -> bytes:
            return png_of(self.file_tasks.ask(lambda: image_of(draw(*arguments), 1.75)))

        def compose(contents: report.Contents) -> bytes:
            figure = (
                png(figures.canvas_drawing, scene, contents.panels) if contents.panels else None
            )
            text = report.report_html(contents, figure, partial(png, figures.chart_drawing))
            return text.encode(errors="replace")

        def gathered(contents: report.Contents) -> None:
            job = partial(single, compose, contents)
            self.file_tasks.run(FileTask(title, job, partial(self._write, path)))

        job = partial(report.gather, scene, figures.box_for(scene))
        self._compute(title, job, gathered, "process")

    def _draw(self, chart: Chart | None, then: Callable[["Drawing"], None]) -> None:
        from mlstudio.core.views.canvas.figure import panels
        from mlstudio.ui.files import figures

        if chart:
            then(figures.chart_drawing(chart))
            return
        scene = self.session.scene
        job = partial(panels, scene, figures.box_for(scene))
        self._compute(_("Drawing…"), job, lambda shown: then(figures.canvas_drawing(scene, shown)))

    def _compute(
        self, title: str, job: Job, then: Callable[[Any], None], where: Any = "thread"
    ) -> None:
        file_task = FileTask(title, job, then, place_for(self.session.scene, where))
        self.file_tasks.run(file_task)

    def _write(self, path: Path, content: bytes) -> None:
        def written(error: Exception | None) -> None:
            self.session.report(error)
            if error is None:
                self.window.say(_("Saved “{name}”.", name=path.name))

        self.window.documents.scene_writer.run(partial(write_atomically, path, content), written)

    def _ask(self, suffix: str, export: Callable[[Path], None], name: str = "") -> None:
        from mlstudio.core.views.panes.data_controls import data_title

        self.window.typing.finish()
        scene = self.session.scene
        title = data_title(scene.data)
        # Never the table's own name, or one careless Enter would replace it.
        name = name or f"{title.rpartition('.')[0] or title} {scene.spec.id}"
        if path := pickers.ask_to_save(self.window, _("Export"), name, suffix[1:].upper(), suffix):
            export(path)

    def _offer_files(self, menu: QMenu, chart: Chart | None) -> None:
        export, name = partial(self.picture, chart=chart), _name_of(chart) if chart else ""
        for suffix, title in _PICTURES.items():
            menu.addAction(_(title), partial(self._ask, suffix, export, name))

    def _fill(self, menu: QMenu, chart: Chart | None) -> None:
        menu.addAction(_("Copy the picture"), partial(self.copy, chart))
        self._offer_files(menu, chart)

    def _charts(self) -> list[Chart]:
        views = [view for view in self.window.findChildren(ChartBlock) if view.isVisible()]
        views.sort(key=lambda view: view.mapToGlobal(QPoint()).toTuple()[::-1])
        return [view.block for view in views]

    def _list_charts(self, menu: QMenu) -> None:
        for earlier in menu.findChildren(QMenu):
            earlier.deleteLater()
        menu.clear()
        for chart in self._charts():
            self._fill(menu.addMenu(literal(_name_of(chart)[:60])), chart)
        menu.setEnabled(not menu.isEmpty())

    def _pop_up(self, chart: Chart | None, place: QPoint) -> None:
        menu = QMenu(self.window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, chart)
        menu.popup(place)


def _name_of(chart: Chart) -> str:
    return chart.title or " – ".join(filter(None, (chart.y.label, chart.x.label))) or _("Chart")
