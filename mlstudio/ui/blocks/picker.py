"""A short list to choose from. The list of models stands under a menu of their families."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QPushButton

from mlstudio.core.base.blocks import Picker
from mlstudio.core.base.i18n import _
from mlstudio.core.views.panes.sidebar import ModelPicker
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.blocks.controls import Menu
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import add_option, column, literal, push_button, restyle, set_count, tip


class PickerBlock(BlockWidget[Picker]):
    gap = 6

    def build(self) -> None:
        self.buttons: list[QPushButton] = []
        self.family = FamilyBox(self._choose)
        self._list = column(self.family, gap=1)
        self._list.addSpacing(px(4))
        self.setLayout(self._list)

    def refresh(self) -> None:
        block, unsuited = self.block, frozenset[str]()
        self.family.setVisible(isinstance(block, ModelPicker))
        if isinstance(block, ModelPicker):
            self.family.show_families(block)
            unsuited = block.unsuited
        set_count(self.buttons, len(block.options), self._new_button)
        for button, (value, text, about) in zip(self.buttons, block.options, strict=True):
            button.setText(literal(text))
            button.setToolTip(tip(about))
            button.setChecked(value == block.value)
            restyle(button, "quiet" if value in unsuited else "option")

    def _new_button(self, k: int) -> QPushButton:
        button = push_button("", lambda: self._choose(self.block.options[k][0]))
        button.setCheckable(True)
        self._list.addWidget(button)
        return button

    def _choose(self, value: str) -> None:
        if value != self.block.value:
            self.session.change({self.block.path: value})
        self.refresh()  # a click ticks its button, even if the choice was refused


class FamilyBox(Menu):
    def __init__(self, choose: Callable[[str], None]) -> None:
        super().__init__()
        self._choose = choose
        self.setAccessibleName(_("Family of models"))
        self.activated.connect(lambda k: choose(self._picker.families[k].default))

    def show_families(self, picker: ModelPicker) -> None:
        self._picker = picker
        self.set_entries({family.default: family.title for family in picker.families})
        self.setCurrentText(picker.family)

    def showPopup(self) -> None:
        menu = _FamilyMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setMinimumWidth(self.width())
        for family in self._picker.families:
            models = menu.addMenu(literal(family.title))
            models.setToolTipsVisible(True)
            models.menuAction().setCheckable(True)
            models.menuAction().setChecked(family.title == self._picker.family)
            for value, text, about in family.options:
                chosen = value == self._picker.value
                entry = add_option(models, text, chosen, partial(self._choose, value))
                entry.setToolTip(tip(about))
            models.menuAction().triggered.connect(partial(self._choose, family.default))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class _FamilyMenu(QMenu):
    """Pointing at a family shows its models, and a click on the family takes its default."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if family := self.actionAt(event.position().toPoint()):
            self.close()
            family.trigger()
