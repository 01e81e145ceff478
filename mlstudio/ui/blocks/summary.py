"""The line under a table's name, whose blue words can be clicked."""

from functools import partial
from html import escape

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidgetAction

from mlstudio.core.base.blocks import Control
from mlstudio.core.base.i18n import _
from mlstudio.core.base.parameters import Choice
from mlstudio.core.views.panes.summary import Summary, SummaryLink
from mlstudio.ui.blocks.view import WIDGETS, BlockPane, FoldBlock
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import add_option, label

_POPUP = (340, 460)  # its width, and its height at most


class SummaryBlock(FoldBlock[Summary]):
    gap = 8

    def build(self) -> None:
        super().build()
        self.button.setObjectName("corner")
        self.line = label(name="muted", wrap=True)
        self.line.setParent(self)
        self.line.setTextFormat(Qt.TextFormat.RichText)
        self.line.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.line.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.line.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.line.linkActivated.connect(self._follow)

    def refresh(self) -> None:
        style = f"color: {self.look.color('accent').name()}; text-decoration: none"
        pieces = (
            f'<a href="{k}" style="{style}">{escape(part.text)}</a>'
            if isinstance(part, SummaryLink)
            else escape(part)
            for k, part in enumerate(self.block.line)
        )
        self.line.setText("".join(pieces))
        self.line.setAccessibleName(self.block.text)
        self.button.setText(_("Done") if self.opened else self.block.title)
        self.inner.set_blocks(self.block.blocks if self.opened else ())

    def height_for(self, width: int) -> int:
        button = self.button.sizeHint()
        room = width - button.width() - px(6)
        top = max(button.height(), self.line.heightForWidth(room))
        height = self.inner.arrange(width)
        self.line.setGeometry(0, 0, room, top)
        self.button.setGeometry(width - button.width(), 0, button.width(), button.height())
        self.inner.setGeometry(0, top + px(8), width, height)
        return top + (height + px(8) if self.opened else 0)

    def _follow(self, place: str) -> None:
        link = self.block.line[int(place)]
        assert isinstance(link, SummaryLink)
        if (opens := link.opens) is None:
            self.button.click()
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if isinstance(opens, Control):
            add_choices(menu, opens, self.session)
        else:
            pane, holder = BlockPane(self.session), QWidgetAction(menu)
            pane.set_blocks(opens)
            width, tallest = map(px, _POPUP)
            pane.setFixedSize(width, min(pane.height_for(width), tallest))
            holder.setDefaultWidget(pane)
            menu.addAction(holder)
            self.session.changed.connect(menu.close)
        menu.popup(self.line.mapToGlobal(QPoint(0, self.line.height() + px(4))))


def add_choices(menu: QMenu, control: Control, session: Session) -> None:
    assert isinstance(control.parameter, Choice)
    menu.setStyleSheet("QMenu { menu-scrollable: 1; }")  # a table may have 2,000 columns
    for value, text in control.parameter.options.items():
        choose = partial(session.change, {control.path: value})
        add_option(menu, text[:60], value == control.value, choose)


WIDGETS[Summary] = SummaryBlock
