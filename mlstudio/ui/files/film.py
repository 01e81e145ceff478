"""A solver's run as an animated GIF."""

import io
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from functools import partial
from typing import TypeVar

from PIL import Image
from PySide6.QtCore import QObject, QSize, Qt, Signal

from mlstudio.core.blocks import Progress
from mlstudio.core.cancel import checkpoint
from mlstudio.core.canvas.figure import Panel
from mlstudio.core.scene import Scene
from mlstudio.ui.files.figures import canvas_drawing
from mlstudio.ui.files.formats import Drawing, image_of

T = TypeVar("T")
_SLOWEST, _QUICKEST, _LAST = 700, 200, 2500  # milliseconds that a picture stays


class Projector(QObject):
    """Paints for another thread, since fonts and sheets of symbols belong to the window's."""

    _asked = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._asked.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def gif(self, scene: Scene, steps: list[Panel]) -> Iterator[Progress | bytes]:
        """A job for a lane. It asks for one picture at a time, so the window never stalls."""
        drawings = [self._ask(partial(canvas_drawing, scene, [step])) for step in steps]
        size = QSize(drawings[0].size.width(), max(d.size.height() for d in drawings))

        def picture(k: int) -> Image.Image:
            image = self._ask(partial(image_of, Drawing(size, drawings[k].paint), 1))
            return Image.frombytes("RGB", size.toTuple(), image.constBits(), "raw", "BGRX")

        # One palette for all, so that nothing flickers and only what moves is stored.
        samples = sorted({0, 1 % len(steps), len(steps) // 2, len(steps) - 1})
        sheet = Image.new("RGB", (size.width(), size.height() * len(samples)))
        for place, k in enumerate(samples):
            sheet.paste(picture(k), (0, place * size.height()))
        palette, pictures = sheet.quantize(255, Image.Quantize.MAXCOVERAGE), []
        for k in range(len(steps)):
            yield Progress(k, len(steps))
            pictures.append(picture(k).quantize(palette=palette, dither=Image.Dither.NONE))
        pause = max(_QUICKEST, min(_SLOWEST, 20_000 // len(steps) // 10 * 10))
        pictures[0].save(
            out := io.BytesIO(),
            "GIF",
            save_all=True,
            append_images=(checkpoint() or each for each in pictures[1:]),
            duration=[pause] * (len(steps) - 1) + [_LAST],
            loop=0,
            optimize=False,
        )
        yield out.getvalue()

    def _ask(self, work: Callable[[], T]) -> T:
        answer = Future[T]()
        self._asked.emit((work, answer))
        while not wait([answer], 0.05).done:
            checkpoint()
        return answer.result()

    def _call(self, request: tuple[Callable[[], T], Future[T]]) -> None:
        work, answer = request
        try:
            answer.set_result(work())
        except Exception as error:
            answer.set_exception(error)
