import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from mlstudio.core.base.marks import Path, Points, Segments
from mlstudio.ui.paint import batches
from mlstudio.ui.paint.painter import MarkPainter
from mlstudio.ui.paint.viewport import Viewport
from mlstudio.ui.theme import Theme

POINTS = np.random.default_rng(0).random((40, 2))
POINTS[7] = np.nan


@pytest.mark.parametrize("ratio", [1, 2])
@pytest.mark.parametrize(
    "mark", [Points(POINTS, np.arange(40) % 12), Path(POINTS), Segments(POINTS, POINTS[::-1])]
)
def test_a_batch_looks_the_same_as_its_marks_one_by_one(qapp, monkeypatch, mark, ratio):
    def picture():
        image = QImage(200 * ratio, 200 * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(0xFFFFFFFF)
        with QPainter(image) as painter:
            MarkPainter(painter, Viewport(QRectF(0, 0, 200, 200), (0, 1, 0, 1)), Theme()).draw(
                [mark]
            )
        return np.frombuffer(image.constBits(), np.uint8).astype(int)

    singly = picture()
    monkeypatch.setattr(batches, "FEW", 0)
    assert (singly < 200).mean() > 0.01 and np.abs(picture() - singly).max() <= 2
