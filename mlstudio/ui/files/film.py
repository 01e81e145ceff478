"""A solver's run as an animated GIF."""

import io
from collections.abc import Iterator
from functools import partial

from PIL import Image
from PySide6.QtCore import QSize

from mlstudio.core.base.blocks import Progress
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.scene import Scene
from mlstudio.core.views.canvas.figure import Panel
from mlstudio.ui.files.figures import canvas_drawing
from mlstudio.ui.files.file_tasks import FileTaskQueue
from mlstudio.ui.files.formats import Drawing, image_of

_SLOWEST, _QUICKEST, _LAST = 700, 200, 2500  # milliseconds that a picture stays


def gif(scene: Scene, steps: list[Panel], tasks: FileTaskQueue) -> Iterator[Progress | bytes]:
    """A job. It has the window's thread paint one picture at a time."""
    drawings = [tasks.ask(partial(canvas_drawing, scene, [step])) for step in steps]
    size = QSize(drawings[0].size.width(), max(drawing.size.height() for drawing in drawings))
    pictures: list[Image.Image] = []
    for drawing in drawings:
        yield Progress(len(pictures), len(steps))
        image = tasks.ask(partial(image_of, Drawing(size, drawing.paint), 1))
        picture = Image.frombytes("RGB", size.toTuple(), image.constBits(), "raw", "BGRX")
        pictures.append(picture.quantize(255))  # a palette for each: a shared one shows bands
    pause = max(_QUICKEST, min(_SLOWEST, 20_000 // len(steps) // 10 * 10))
    out = io.BytesIO()
    pictures[0].save(
        out,
        "GIF",
        save_all=True,
        append_images=_while_wanted(pictures[1:]),
        duration=[pause] * (len(steps) - 1) + [_LAST],
        loop=0,
        optimize=False,
    )
    yield out.getvalue()


def _while_wanted(pictures: list[Image.Image]) -> Iterator[Image.Image]:
    for picture in pictures:
        checkpoint()
        yield picture
