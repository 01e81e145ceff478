import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import QApplication, QLabel

from mlstudio.ui import application, theme
from mlstudio.ui.files import pickers


@pytest.fixture
def dress(qapp, profile):
    yield lambda language: application.dress(language, theme.Theme())
    application.dress("en", theme.Theme())


def face_of(text, font):
    layout = QTextLayout(text, font)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    [run] = layout.glyphRuns()
    return run.rawFont().familyName(), run.rawFont().styleName()


def test_each_script_has_its_own_punctuation_and_a_true_bold(dress):
    for language, family in [("zh_CN", "Hans"), ("zh_TW", "Hant"), ("zh_CN", "Hans")]:
        dress(language)
        for font in (theme.current().font(), QApplication.font()):
            assert face_of("，。", font) == (f"Studio {family}", "Regular")
        assert face_of("模型", theme.current().font(bold=True)) == (f"Studio {family}", "Bold")


@pytest.mark.parametrize("language", ["zh_CN", "zh_TW"])
def test_the_file_dialog_has_no_english_label(dress, language):
    labels = []

    def read_and_cancel():
        dialog = QApplication.activeModalWidget()
        labels.extend(label.text() for label in dialog.findChildren(QLabel))
        dialog.reject()

    dress(language)
    QTimer.singleShot(50, read_and_cancel)
    assert pickers.ask_to_open(None, "", ["(*)"]) is None
    assert labels and not [text for text in labels if text.isascii()]
