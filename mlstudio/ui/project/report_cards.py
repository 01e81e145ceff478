"""The Report tab's cards: one for each paragraph, and one for each pin."""

from functools import partial
from html import escape
from math import ceil

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QPixmap, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLineEdit, QPlainTextEdit

from mlstudio.core.base.blocks import Tile
from mlstudio.core.base.i18n import _
from mlstudio.core.scene import Scene
from mlstudio.core.scene.report import MAX_HEADING, ReportEntry
from mlstudio.core.views.pins import Glance
from mlstudio.core.views.provenance import in_a_line, usual_heading
from mlstudio.ui.files import figures
from mlstudio.ui.files.formats import image_of
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import action, column, label, push_button, row, tool_button

_PICTURE = (200, 128)
TOOLS_WIDTH = 60  # of the buttons beside each card


def heading_box(hint: str) -> QLineEdit:
    box = QLineEdit(placeholderText=hint, maxLength=MAX_HEADING)
    box.setAccessibleName(hint)
    box.setTextMargins(px(3), px(3), px(3), px(3))
    box.installEventFilter(_UndoKeys(box))
    return box


def show_text(box: QLineEdit, text: str) -> None:
    """A box that is being typed in keeps its cursor, and what an input method is composing."""
    if box.text() != text:
        box.setText(text)
        box.setCursorPosition(0)


class EntryCard(QFrame):
    """It stands for a place in the report, and shows whichever entry of its kind is there."""

    typed = Signal(str)
    moved = Signal(int)
    removed = Signal()
    extended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.up = action(self, _("Move up"), partial(self.moved.emit, -1), picture="up")
        self.down = action(self, _("Move down"), partial(self.moved.emit, 1), picture="down")
        self.more = action(self, _("Add a paragraph below"), self.extended.emit, picture="plus")
        self.remove = action(self, _("Remove from the report"), self.removed.emit, picture="close")

    def show_entry(self, entry: ReportEntry, number: int) -> None:
        """`number` counts the pins so far."""
        raise NotImplementedError

    def _beside_tools(self, body: QFrame) -> QBoxLayout:
        buttons = [tool_button(each) for each in (self.up, self.remove, self.down, self.more)]
        for button in buttons:
            button.setIconSize(QSize(px(15), px(15)))
        tools = column(row(*buttons[:2], gap=0), row(*buttons[2:], gap=0), None, gap=0)
        return row(body, tools, gap=4, grow=body)


class ParagraphCard(EntryCard):
    def __init__(self) -> None:
        super().__init__()
        self.box = _GrowingBox()
        self.box.textChanged.connect(lambda: self.typed.emit(self.box.toPlainText()))
        self.setLayout(self._beside_tools(self.box))
        self.setFocusProxy(self.box)

    def show_entry(self, entry: ReportEntry, number: int) -> None:
        if self.box.toPlainText() != entry.text:
            self.blockSignals(True)
            self.box.setPlainText(entry.text)
            self.blockSignals(False)


class PinCard(EntryCard):
    revisited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._entry: ReportEntry | None = None
        self.number, self.heading = label(name="strong"), heading_box(_("Heading"))
        self.heading.textEdited.connect(self.typed)
        self.about, self.numbers = label(name="muted", wrap=True), label(wrap=True)
        self.numbers.setTextFormat(Qt.TextFormat.RichText)
        for words in (self.about, self.numbers):  # a long name must not widen the page
            words.setMinimumWidth(1)
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setFixedSize(*map(px, _PICTURE))
        self.back = push_button(_("Go back to this result"), self.revisited.emit, "link")
        top = row(self.number, self.heading, grow=self.heading)
        words_beside = column(top, self.numbers, self.about, None, row(self.back, None), gap=4)
        card, inside = QFrame(), row(words_beside, self.picture, gap=12, pad=(12, 8))
        inside.setStretch(0, 1)
        card.setObjectName("card")
        card.setLayout(inside)
        self.setLayout(self._beside_tools(card))

    def show_entry(self, entry: ReportEntry, number: int) -> None:
        assert entry.scene
        self.number.setText(f"{number}.")
        show_text(self.heading, entry.text)
        if self._entry is None or self._entry.scene is not entry.scene:
            self.heading.setPlaceholderText(usual_heading(entry.scene))
            self.about.setText(in_a_line(entry.scene))
        self._entry = entry

    def show_result(self, image: QImage | None, rich_text: str) -> None:
        self.numbers.setText(rich_text)
        self.numbers.setVisible(bool(rich_text))
        self.picture.setVisible(image is not None)
        if image is not None and image.cacheKey() != self.picture.property("shown"):
            self.picture.setProperty("shown", image.cacheKey())
            self.picture.setPixmap(QPixmap.fromImage(image))


def thumbnail(pin: Scene, found: Glance, ratio: float) -> QImage | None:
    """`ratio` is the screen's pixels to one of ours."""
    if found.chart:
        drawing = figures.chart_drawing(found.chart)
    elif found.panels:
        drawing = figures.canvas_drawing(pin, found.panels)
    else:
        return None
    image = image_of(drawing, 1).scaled(
        QSize(*map(px, _PICTURE)) * ratio,
        Qt.AspectRatioMode.KeepAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )
    image.setDevicePixelRatio(ratio)
    return image


def headline(tiles: tuple[Tile, ...]) -> str:
    """As rich text, in which each number stays on one line with its name."""
    pairs = (f"<nobr>{escape(t.label)}&nbsp;<b>{escape(t.text)}</b></nobr>" for t in tiles)
    return ("&nbsp;" * 4 + " ").join(pairs)


class _UndoKeys(QObject):
    """A box with no typing of its own to undo or redo leaves those keys to the window."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        assert isinstance(event, QKeyEvent) and isinstance(watched, QLineEdit | QPlainTextEdit)
        text = watched if isinstance(watched, QLineEdit) else watched.document()
        if event.matches(QKeySequence.StandardKey.Undo):
            return not text.isUndoAvailable()
        return event.matches(QKeySequence.StandardKey.Redo) and not text.isRedoAvailable()


class _GrowingBox(QPlainTextEdit):
    """As tall as its text, so that the page scrolls and the box does not."""

    def __init__(self) -> None:
        super().__init__(placeholderText=_("Say what you did, and what you found."))
        self.setAccessibleName(_("Paragraph"))
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(px(8))
        self.textChanged.connect(self._fit)
        self.installEventFilter(_UndoKeys(self))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        document = self.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        height = sum(self.blockBoundingRect(block).height() for block in blocks)
        least = 3 * self.fontMetrics().lineSpacing() + px(8)
        self.setFixedHeight(ceil(max(height, least)) + px(14))
        self.verticalScrollBar().setValue(0)
