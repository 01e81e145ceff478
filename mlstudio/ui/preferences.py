"""What is remembered between runs: language, theme and scale."""

from dataclasses import dataclass

from PySide6.QtCore import QLocale, QSettings, Qt
from PySide6.QtGui import QGuiApplication

from mlstudio.core.base.i18n import LANGUAGES

SCALES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5)


def store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "mlstudio", "mlstudio")


@dataclass
class Preferences:
    """Whatever has not been chosen follows the system."""

    language: str = "en"
    dark: bool = False
    scale: float = 1.0

    @classmethod
    def load(cls) -> "Preferences":
        saved = store()
        language, dark, scale = (str(saved.value(key)) for key in ("language", "dark", "scale"))
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return cls(
            language if language in LANGUAGES else system_language(QLocale.system()),
            {"True": True, "False": False}.get(dark, system_dark),
            {str(known): known for known in SCALES}.get(scale, _system_scale()),
        )


def system_language(locale: QLocale) -> str:
    """By script and not by country, so that Hong Kong and Singapore get the right characters."""
    first = QLocale(locale.uiLanguages()[0])
    if first.language() not in (QLocale.Language.Chinese, QLocale.Language.Cantonese):
        return "en"
    return "zh_TW" if first.script() == QLocale.Script.TraditionalHanScript else "zh_CN"


def _system_scale() -> float:
    """A 4K screen that the system does not scale would get tiny type."""
    height = QGuiApplication.primaryScreen().size().height()
    return 2.0 if height >= 2000 else 1.3 if height >= 1400 else 1.0
