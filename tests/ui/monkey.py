"""A seeded monkey: it works whatever is in sight, with real mouse and key events."""

import random
from pathlib import Path

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QPushButton,
    QSlider,
    QTableView,
)

from mlstudio.core.data.bundled import BUNDLED
from mlstudio.core.data.generators import GENERATORS
from mlstudio.core.lessons.catalogue import bundled_lessons
from mlstudio.core.scene.view import PARTS
from mlstudio.core.views.panes.summary import SummaryLink
from mlstudio.ui.blocks.chart import ChartBlock
from mlstudio.ui.blocks.summary import SummaryBlock
from mlstudio.ui.blocks.tables import GridBlock, LegendBlock
from mlstudio.ui.canvas.canvas import Canvas
from mlstudio.ui.canvas.chips import ClassChips
from mlstudio.ui.figure.chart import ChartFigure
from mlstudio.ui.figure.figure import Figure
from tests.course_tables import MODEL_IDS
from tests.ui.trackpad import pinch, scroll

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
KEYS = [Key.Key_Left, Key.Key_Up, Key.Key_Right, Key.Key_Return, Key.Key_Delete, Key.Key_Escape]
TYPED = ["0", "1", "3", "20", "-1", "1e9", "1e-9", "0.5", "nan", "", "<b>x</b>", "=1+1", "密度"]
TABLES = [
    "a,b,c\n1,2,x\n2,,y\n3,1,x\n4,5,\n5,2,y\n",
    "x;y\n1e9;1e-9\n2e9;3e-9\n4e9;2e-9\n",
    "编号,色泽,<b>x</b>,好瓜\n1,青,1,是\n2,黑,1,否\n3,白,1,是\n4,青,1,否\n",
    "only\n1\n",
    "\x00\x01 no table at all",
    "day,sales\n01/02/2024,3.5\n03/02/2024,4.5\n02/03/2024,7.5\n",
]
MOST_POINTS = 400  # beyond that, most of the monkey's time would go on waiting


def course_table(random):
    """Ids, dates, words, gaps, mixed units, rows at one place and a target in doubt."""
    lines = ["id,城市,joined,rooms,age,income,member"]
    for k in range(60):
        cells = [
            random.choice(["北京", "上海", "广州"]), f"2023-{k % 12 + 1:02}-{k % 27 + 1:02}",
            random.randint(1, 3), random.randint(18, 70), random.randint(20_000, 90_000),
            random.choice(["yes", "no", "no", "no"]),
        ]  # fmt: skip
        lines.append(
            ",".join([f"A{k}", *("" if random.random() < 0.05 else str(c) for c in cells)])
        )
    return "\n".join(lines)


class Monkey:
    def __init__(self, window, hand, folder, seed):
        self.window, self.hand, self.folder = window, hand, folder
        self.random = random.Random(seed)
        self.files = [folder / f"table-{k}.csv" for k in range(len(TABLES))]
        for path, text in zip(self.files, TABLES, strict=True):
            path.write_text(text, encoding="utf-8")
        self.course_file = folder / "course.csv"
        self.course_file.write_text(course_table(self.random), encoding="gbk")
        weights = {
            self.gesture: 24, self.point: 8, self.key: 8, self.button: 14, self.slide: 12,
            self.choose: 8, self.type: 4, self.block: 6, self.command: 8, self.model: 4,
            self.data: 3, self.cell: 1, self.lesson: 0.6, self.open: 0.6, self.resize: 0.3,
            self.course: 2, self.link: 5, self.remedy: 4, self.positive: 1,
            self.zoom: 4, self.centre: 1.5, self.project: 5,
        }  # fmt: skip
        self.habits, self.weights = list(weights), list(weights.values())

    def act(self):
        self.random.choices(self.habits, self.weights)[0]()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        while popup := QApplication.activePopupWidget():
            popup.close()
        if self.random.random() < 0.3:
            for dialog in self.visible(QDialog):
                dialog.reject()
        data = self.window.session.scene.data
        for column in data.columns:
            if column.levels is not None:
                assert not ((column.values < 0) | (column.values >= len(column.levels))).any()
        if data.origin and data.origin.settings["points"] > MOST_POINTS:
            self.window.session.change({"data.points": self.random.randint(2, MOST_POINTS)})

    def file_to_open(self, *arguments, **options):
        return str(self.random.choice([*self.files, *self.folder.glob("*.mlstudio")])), ""

    def file_to_save(self, parent, title, proposal, *arguments, **options):
        return str(self.folder / f"saved-{self.random.randrange(3)}{Path(proposal).suffix}"), ""

    def visible(self, *kinds):
        found = (widget for kind in kinds for widget in self.window.findChildren(kind))
        return [widget for widget in found if widget.isVisible() and widget.isEnabled()]

    def pick(self, *kinds):
        return self.random.choice(self.visible(*kinds) or [None])

    def place(self, widget):
        if isinstance(widget, Canvas) and len(widget.pixels()) and self.random.random() < 0.5:
            pixel = self.random.choice(widget.pixels())
            if widget.view.visible(pixel[None], 0)[0]:  # a row with a missing value has no place
                return QPointF(*pixel)
        x, y = self.random.random(), self.random.random()
        return QPointF(x * widget.width(), y * widget.height())

    def gesture(self):
        if canvas := self.pick(Canvas, Canvas, Canvas, Figure):
            button = self.random.choice([Button.LeftButton] * 6 + [Button.RightButton])
            start, steps = self.place(canvas), self.random.choice([0, 0, 1, 3])
            self.hand.drag(canvas, start, self.place(canvas) if steps else start, button, steps)

    def point(self):
        if canvas := self.pick(Canvas, Figure):
            self.hand.move(canvas, self.place(canvas))

    def zoom(self):
        if figure := self.pick(Figure):
            at, kind = self.place(figure), self.random.randrange(3)
            if kind == 0:
                held = self.random.choice([Modifier.NoModifier, Modifier.ControlModifier])
                scroll(figure, at, self.random.choice([-2400, -120, -7, 13, 360]), held)
            elif kind == 1:
                pinch(figure, at, self.random.choice([-9, -0.1, 0.2, 9]))
            else:
                figure.plot.zoom(at, self.random.choice([1e-6, 0.01, 100, 1e60]))

    def centre(self):
        if block := self.pick(ChartBlock):
            self.hand.click(block.shrink if block.central else block.enlarge)

    def key(self):
        if widget := self.pick(Figure, ClassChips, GridBlock, QSlider):
            key, text = self.random.choice([*((k, "") for k in KEYS), (Key.Key_BracketRight, "]")])
            held = self.random.choice([Modifier.NoModifier, Modifier.ShiftModifier])
            QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, key, held, text))
            QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyRelease, Key.Key_Shift, held))

    def button(self):
        if button := self.pick(QAbstractButton):
            menu = button.menu() if hasattr(button, "menu") else None
            self.browse(menu) if menu else self.hand.click(button)

    def browse(self, menu):
        menu.aboutToShow.emit()
        if entries := [entry for entry in menu.actions() if entry.isEnabled() and entry.text()]:
            entry = self.random.choice(entries)
            inner = [m for m in menu.findChildren(QMenu) if m.menuAction() is entry]
            self.browse(inner[0]) if inner else entry.trigger()

    def command(self):
        """Anything with a shortcut that opens no menu."""
        owners = self.visible(QAbstractButton)
        menus = [b.defaultAction() for b in owners if hasattr(b, "defaultAction") and b.menu()]
        actions = self.window.findChildren(QAction)
        keyed = [a for a in actions if a.shortcuts() and a.isEnabled() and a not in menus]
        if (entry := self.random.choice(keyed)).parent().isVisible():
            entry.trigger()

    def slide(self):
        if slider := self.pick(QSlider):
            self.hand.drag(slider, self.place(slider), self.place(slider), steps=2)

    def choose(self):
        if (menu := self.pick(QComboBox)) and menu.count():
            index = self.random.randrange(menu.count())
            if menu.model().flags(menu.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
                menu.setCurrentIndex(index)
                menu.activated.emit(index)

    def type(self):
        if box := self.pick(QLineEdit):
            box.selectAll()
            box.insert(self.random.choice(TYPED))
            box.editingFinished.emit()

    def block(self):
        if widget := self.pick(ChartFigure, GridBlock, LegendBlock, ClassChips):
            self.hand.move(widget, self.place(widget))
            self.hand.drag(widget, self.place(widget), self.place(widget), steps=2)

    def cell(self):
        if (table := self.pick(QTableView)) and (model := table.model()).rowCount():
            row, column = (
                self.random.randrange(n) for n in (model.rowCount(), model.columnCount())
            )
            if model.flags(index := model.index(row, column)) & Qt.ItemFlag.ItemIsEditable:
                model.setData(index, self.random.choice(TYPED))

    def model(self):
        self.window.show_page(self.random.choice(["explore", "explore", "explore", "compare"]))
        self.window.session.change({"model": self.random.choice(list(MODEL_IDS))})

    def data(self):
        self.window.show_page("explore")
        self.window.session.change({"data": self.random.choice([*GENERATORS, *BUNDLED, "blank"])})

    def lesson(self):
        if self.window.course.active and self.random.random() < 0.6:
            self.window.course.leave()
        else:
            self.window.course.start(lesson := self.random.choice(bundled_lessons()))
            self.window.course.turn_to(self.random.randrange(len(lesson.steps)))

    def open(self):
        self.window.documents.open(Path(self.file_to_open()[0]))

    def course(self):
        self.window.show_page("explore")
        self.window.documents.open(self.course_file)

    def project(self):
        """Some part of a project, with a second file or a derived column now and then."""
        window, data = self.window, self.window.session.scene.data
        window.show_page("project")
        window.session.change({"view.part": self.random.choice(list(PARTS))})
        a, b = (self.random.choice(data.columns).name for _ in range(2))
        steps = [
            {"data.derive": self.random.choice([f"{a}*{b}", f"ln({a})", f"missing({b})"])},
            {"data.test": self.random.choice([0.3, f"{a} > 2", "merge", ""])},
            {"testing.method": "own"},
            {"report.pin": True},
        ]
        window.session.change(self.random.choice(steps))
        if self.random.random() < 0.3:
            files = window.second_files
            files.read(self.course_file, self.random.choice([files.predict, files.test_on]))

    def link(self):
        """A blue word in the line under a table's name, and something in what it opens."""
        if summary := self.pick(SummaryBlock):
            places = [
                k for k, part in enumerate(summary.block.line) if isinstance(part, SummaryLink)
            ]
            summary.line.linkActivated.emit(str(self.random.choice(places)))
            if menu := QApplication.activePopupWidget():
                buttons = menu.findChildren(QAbstractButton)
                self.hand.click(self.random.choice(buttons)) if buttons else self.browse(menu)

    def remedy(self):
        """A button under a note, on the canvas or in the banner."""
        holders = [self.window.workspace.inspector.notes, self.window.banner, *self.visible(Canvas)]
        buttons = [b for holder in holders for b in holder.findChildren(QPushButton)]
        if buttons := [button for button in buttons if button.isVisible()]:
            button = self.random.choice(buttons)
            self.browse(button.menu()) if button.menu() else self.hand.click(button)

    def positive(self):
        if chips := self.pick(ClassChips):
            at = self.place(chips).toPoint()
            QApplication.sendEvent(chips, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
            if chips.menu.isVisible():
                self.browse(chips.menu)

    def resize(self):
        self.window.resize(self.random.randint(900, 1500), self.random.randint(520, 900))
