"""The Export menu, and the one that a right click on a figure opens."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.charts import name_of
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.writing import write_atomically
from mlstudio.core.jobs.single import single
from mlstudio.core.jobs.worker import Job, Where
from mlstudio.core.scene import Scene
from mlstudio.core.scene.report import Report, changed, subject_of
from mlstudio.core.views.canvas.figure import Panel, film, panels
from mlstudio.core.views.panes.data_controls import data_title
from mlstudio.ui.blocks.chart import ChartBlock
from mlstudio.ui.files import figures, pickers
from mlstudio.ui.files.file_tasks import FileTask, FileTaskQueue
from mlstudio.ui.files.formats import Drawing, encoded, image_of, png_of
from mlstudio.ui.files.scene_writer import SceneWriter
from mlstudio.ui.jobs import place_for
from mlstudio.ui.shell import Shell
from mlstudio.ui.widgets import action, literal, menu_button

if TYPE_CHECKING:
    from mlstudio.core.views.pins import WorkedReport
    from mlstudio.core.views.report import Contents

_PICTURES = {".png": N_("Save as PNG…"), ".svg": N_("Save as SVG…"), ".pdf": N_("Save as PDF…")}


class Exports(QObject):
    """What only one export needs is imported when that is asked for, to keep the start quick."""

    def __init__(self, window: Shell, file_tasks: FileTaskQueue, writer: SceneWriter) -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.file_tasks, self._writer = file_tasks, writer
        self.session.figure_menu.connect(self._pop_up)
        self.session.commanded.connect(self._obey)

    def button(self, bar: QWidget) -> QToolButton:
        menu = QMenu(bar)
        copy = action(bar, _("Copy the picture"), self.copy, "Ctrl+Shift+C")
        menu.addAction(copy)
        self._offer_files(menu, None)
        pictures = menu.actions()[1:]
        charts = menu.addMenu(_("Charts"))
        menu.addSeparator()
        run = menu.addAction(_("The solver’s run as a GIF…"), partial(self._ask, ".gif", self.gif))
        of_model = [
            menu.addAction(_("Data with predictions…"), partial(self._ask, ".csv", self.csv)),
            menu.addAction(_("Python script…"), partial(self._ask, ".py", self.script)),
        ]
        menu.addSeparator()
        menu.addAction(action(bar, _("Pin to the report"), self.pin, "Ctrl+P"))
        menu.addAction(_("Write the report"), self.show_report)
        menu.addAction(_("Report as a web page…"), self._ask_for_report)

        def refresh() -> None:
            workspace = self.window.workspace
            run.setEnabled(workspace.player.isVisible() and workspace.player.isEnabled())
            for entry in pictures:
                entry.setEnabled(workspace.canvas.isVisible() or self._central() is not None)
            for entry in of_model:
                entry.setEnabled(self.window.page in ("explore", "compare"))
            self._list_charts(charts)

        menu.aboutToShow.connect(refresh)
        return menu_button(bar, _("Export"), "export", menu, "Ctrl+E")

    def copy(self, chart: Chart | None = None) -> None:
        def copy(drawing: Drawing) -> None:
            QApplication.clipboard().setImage(image_of(drawing))
            self.window.confirm(_("The picture is on the clipboard."))

        self.window.typing.finish()
        self._draw(chart, copy)

    def picture(self, path: Path, chart: Chart | None = None) -> None:
        """Of `chart`, or else of what is in the centre."""
        self._draw(chart, lambda drawing: self.write(path, encoded(drawing, path.suffix.lower())))

    def gif(self, path: Path) -> None:
        from mlstudio.ui.files.film import gif

        scene, write = self.session.scene, partial(self.write, path)

        def encode(steps: list[Panel]) -> None:
            job = partial(gif, scene, steps, self.file_tasks)
            self.file_tasks.run(FileTask(_("Drawing the animation…"), job, write))

        job = partial(film, scene, figures.box_for(scene))
        self._compute(_("Running the solver…"), job, encode)

    def csv(self, path: Path) -> None:
        from mlstudio.core.files.predictions import predictions_csv

        job = partial(single, predictions_csv, self.session.scene)
        self._compute(_("Predicting every row…"), job, partial(self.write, path))

    def script(self, path: Path) -> None:
        from mlstudio.core.views.script import whole_script

        job = partial(single, whole_script, self.session.scene)
        self._compute(_("Writing the script…"), job, lambda text: self.write(path, text.encode()))

    def pin(self) -> None:
        """Add what is in sight to the report."""
        self.window.typing.finish()
        with self.session.reporting():
            if self.window.browsing_lessons:
                raise StudioError(_("There is no result on this page to pin."))
            self.session.go(scene := changed(self.session.scene, "pin", True))
            text = _(
                "Pinned as result {number}. It is under Project › Report.",
                number=len(scene.report.pins),
            )
            self.window.confirm(text)

    def show_report(self) -> None:
        self.session.change({"view.page": "project", "view.part": "report", "view.figure": ""})
        self.window.show_page("project")  # the list of lessons may lie over it

    def report(self, path: Path) -> None:
        """Of the pins, or with none of the present scene."""
        from mlstudio.core.views import pins, report

        written, title = self.session.scene.report, _("Making the report…")
        scenes = written.pins or [subject_of(self.session.scene)]
        boxes = list(map(figures.box_for, scenes))

        def gathered(found: "Contents | WorkedReport") -> None:
            job = partial(single, self._web_page, written, scenes, found)
            self.file_tasks.run(FileTask(title, job, partial(self.write, path)))

        job: Job = partial(pins.work_out, written, boxes)
        if not written.pins:
            job = partial(report.gather, scenes[0], boxes[0])
        self.file_tasks.run(FileTask(title, job, gathered, place_for(scenes[0], "process")))

    def _web_page(
        self, written: Report, scenes: list[Scene], found: "Contents | WorkedReport"
    ) -> bytes:
        """It runs in a thread, and asks the window to paint."""
        from mlstudio.core.views import html, report

        def png(draw: Callable[[], Drawing]) -> bytes:
            return png_of(self.file_tasks.ask(lambda: image_of(draw(), 1.75)))

        def picture(chart: Chart) -> bytes:
            wide = [round(1.5 * chart.width)] if isinstance(chart, html.NarrowChart) else []
            return png(partial(figures.chart_drawing, chart, *wide))

        def figure(scene: Scene, shown: list[Panel]) -> bytes | None:
            return png(partial(figures.canvas_drawing, scene, shown)) if shown else None

        if isinstance(found, report.Contents):
            text = report.report_html(found, figure(scenes[0], found.panels), picture, written)
        else:
            drawn = [figure(s, pin.panels) for s, pin in zip(scenes, found.pins, strict=True)]
            text = report.pinned_html(written, found, drawn, picture)
        return text.encode(errors="replace")

    def _ask_for_report(self) -> None:
        self.window.typing.finish()
        report = self.session.scene.report
        self._ask(".html", self.report, f"{report.title} {report.name}".strip())

    def _obey(self, command: str) -> None:
        if command == "save-report":
            self._ask_for_report()

    def _central(self) -> Chart | None:
        """The chart in the centre, or on a page with no canvas the first in sight."""
        workspace = self.window.workspace
        if workspace.canvas.isVisible() or not workspace.isVisible():
            return None
        return workspace.centre.chart or next(iter(self._charts()), None)

    def _draw(self, chart: Chart | None, then: Callable[[Drawing], None]) -> None:
        chart = chart or self._central()
        if chart:
            then(figures.chart_drawing(chart))
            return
        scene = self.session.scene
        job = partial(panels, scene, figures.box_for(scene))
        self._compute(_("Drawing…"), job, lambda shown: then(figures.canvas_drawing(scene, shown)))

    def _compute(
        self, title: str, job: Job, then: Callable[[Any], None], where: Where = "thread"
    ) -> None:
        self.file_tasks.run(FileTask(title, job, then, place_for(self.session.scene, where)))

    def write(self, path: Path, content: bytes) -> None:
        def written(error: Exception | None) -> None:
            self.session.report(error)
            if error is None:
                self.window.confirm(_("Saved “{name}”.", name=path.name))

        self._writer.run(partial(write_atomically, path, content), written)

    def _ask(self, suffix: str, export: Callable[[Path], None], name: str = "") -> None:
        self.window.typing.finish()
        scene = self.session.scene
        title = data_title(scene.data)
        # Never the table's own name, or one careless Enter would replace it.
        name = name or f"{title.rpartition('.')[0] or title} {scene.spec.id}"
        if path := pickers.ask_to_save(self.window, _("Export"), name, suffix[1:].upper(), suffix):
            export(path)

    def _offer_files(self, menu: QMenu, chart: Chart | None) -> None:
        export, name = partial(self.picture, chart=chart), name_of(chart) if chart else ""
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
            self._fill(menu.addMenu(literal(name_of(chart)[:60])), chart)
        menu.setEnabled(not menu.isEmpty())

    def _pop_up(self, chart: Chart | None, place: QPoint) -> None:
        menu = QMenu(self.window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, chart)
        menu.popup(place)
