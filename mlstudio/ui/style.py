"""How Qt's own widgets look under a theme."""

import re

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from mlstudio.core.base.paths import RESOURCES
from mlstudio.ui.theme import Theme

_ROLES = {
    "window": ("Window",),
    "card": ("Base", "Button", "HighlightedText"),
    "well": ("AlternateBase",),
    "ink": ("WindowText", "Text", "ButtonText"),
    "muted": ("PlaceholderText",),
    "accent": ("Highlight", "Link", "Accent"),
}


def apply_style(app: QApplication, theme: Theme) -> None:
    """In style.qss, `@name` is a theme's colour, `2u` a scaled size and `$` the icons' folder."""
    palette = QPalette(theme.color("card"), theme.color("window"))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], theme.color(name))
    disabled = QPalette.ColorGroup.Disabled
    for role in _ROLES["ink"]:
        palette.setColor(disabled, QPalette.ColorRole[role], theme.color("idle"))
    sheet = (RESOURCES / "style.qss").read_text(encoding="utf-8")
    sheet = re.sub(r"@([a-z_]+)", lambda m: theme.color(m[1].replace("_", " ")).name(), sheet)
    sheet = re.sub(r"(\d+)u\b", lambda m: f"{theme.px(int(m[1]))}px", sheet)
    app.setPalette(palette)
    app.setFont(theme.font())
    app.setStyleSheet(sheet.replace("$", (RESOURCES / "icons").as_posix()))
