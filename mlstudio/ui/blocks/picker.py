"""A short list to choose from. The list of models stands under a menu of their families."""

from functools import partial

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QPushButton

from mlstudio.core.base.blocks import Picker
from mlstudio.core.base.i18n import _
from mlstudio.core.views.panes.sidebar import ModelPicker
from mlstudio.ui.blocks.base import BlockWidget
from mlstudio.ui.widgets import add_option, column, literal, push_button, restyle, set_count, tip


class PickerBlock(BlockWidget[Picker]):
    gap = 6

    def build(self) -> None:
        self.buttons: list[QPushButton] = []
        self.family = push_button("", lambda: None, "menu")
        self.family.setAccessibleDescription(_("Family of models"))
        self.family.setMenu(_FamilyMenu(self))
        self.family.menu().aboutToShow.connect(self._list_families)
        self._list = column(gap=1)
        self.setLayout(column(self.family, self._list, gap=5))

    def refresh(self) -> None:
        block, unsuited = self.block, frozenset[str]()
        self.family.setVisible(isinstance(block, ModelPicker))
        if isinstance(block, ModelPicker):
            self.family.setText(literal(block.family))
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

    def _list_families(self) -> None:
        assert isinstance(self.block, ModelPicker)
        menu = self.family.menu()
        menu.setMinimumWidth(self.family.width())
        for earlier in menu.findChildren(QMenu):
            earlier.deleteLater()
        menu.clear()
        for family in self.block.families:
            models = menu.addMenu(literal(family.title))
            models.setToolTipsVisible(True)
            for value, text, about in family.options:
                chosen = value == self.block.value
                entry = add_option(models, text, chosen, partial(self._choose, value))
                entry.setToolTip(tip(about))
                if value == family.default:
                    models.setDefaultAction(entry)


class _FamilyMenu(QMenu):
    """Pointing at a family shows its models, and a click on the family takes its default."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        family = self.actionAt(event.position().toPoint())
        if family and isinstance(models := family.menu(), QMenu):
            self.close()
            models.defaultAction().trigger()
        else:
            super().mouseReleaseEvent(event)
