"""A result's figure, drawn in a worker process.

Qt must not start in a notebook's own process just for this: with no display, or a library missing,
it would end the kernel, and once it has started without a screen no window can open.
"""

import atexit
import time
from collections.abc import Iterator
from functools import cache, partial

from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.cancel import Cancelled, unwanted
from mlstudio.core.base.i18n import _, language
from mlstudio.core.base.notes import StudioError
from mlstudio.core.jobs.worker import Worker
from mlstudio.core.scene import Scene

PATIENCE = 20  # seconds; the canvas needs the model fitted again


def png_of(figure: Scene | Chart) -> bytes:
    """A scene's canvas, or a chart. A `StudioError` says why it cannot be drawn."""
    deadline, worker = time.monotonic() + PATIENCE, _worker()
    earlier = unwanted.set(lambda: time.monotonic() > deadline)
    try:
        (png,) = worker.run(partial(_drawn, figure), "process")
    except Cancelled:
        raise StudioError(_("It takes too long to draw here. Try mlstudio.show.")) from None
    except KeyboardInterrupt:  # or the next figure would be this one
        worker.close()
        _worker.cache_clear()
        raise
    finally:
        unwanted.reset(earlier)
    return png


@cache
def _worker() -> Worker:
    """It is kept, so that only the first figure waits for Qt to load."""
    worker = Worker(low_priority=False)
    atexit.register(worker.close)
    return worker


def _drawn(figure: Scene | Chart) -> Iterator[bytes]:
    from mlstudio.ui.launch import check_system_for_drawing

    check_system_for_drawing()
    from mlstudio.core.views.canvas.figure import panels
    from mlstudio.ui import application, theme
    from mlstudio.ui.files import figures, formats

    application.dress(language(), theme.current())
    if isinstance(figure, Chart):
        drawing = figures.chart_drawing(figure)
    else:
        drawing = figures.canvas_drawing(figure, next(panels(figure, figures.box_for(figure))))
    yield formats.encoded(drawing, ".png", ratio=1.25)
