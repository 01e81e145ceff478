"""One exported chart in each format, against places that were worked out by hand.

The page is 800 by 510, with margins of 16. Ticks take 51 at the left and 31 below, and 12 are free
above and at the right. So the plot runs from 67 to 772 across, 70.5 to a unit, and from 463 up to
28, 4.35 to a unit. The bar from (2, 20) to (6, 80) lies between 208 and 490, and 115 and 376.
"""

import io
import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.marks import Boxes, Card, Cards
from mlstudio.ui.files.figures import chart_drawing
from mlstudio.ui.files.formats import encoded

BAR = Boxes(np.array([(2.0, 20)]), np.array([(6.0, 80)]), opacity=1, color=0)
ACROSS, UP = (67, 208, 349, 490, 631, 772), (463, 376, 289, 202, 115, 28)  # the ticks


@pytest.fixture
def drawing(qapp):
    return chart_drawing(Chart([BAR], Axis(range=(0, 10)), Axis(range=(0, 100))))


def test_png(drawing):
    pixels = np.asarray(Image.open(io.BytesIO(encoded(drawing, ".png"))).convert("RGB"))
    assert pixels.shape == (1020, 1600, 3)
    ys, xs = np.nonzero((pixels == (0x00, 0x72, 0xB2)).all(axis=2))
    assert (xs.min(), xs.max() + 1, ys.min(), ys.max() + 1) == (416, 980, 230, 752)
    ink = (pixels[::2, ::2] < 180).all(axis=2)
    assert not ink[29:463, 67:772].any(where=pixels[58:926:2, 134:1544:2, 0] > 0)  # none inside
    assert all(ink[y - 6 : y + 6, 16:62].any() for y in UP)
    assert all(ink[470:490, x - 6 : x + 6].any() for x in ACROSS)
    assert not ink[470:490, 90:190].any()


def test_svg(drawing):
    root = ElementTree.fromstring(encoded(drawing, ".svg"))
    assert root.get("viewBox") == "0 0 800 510"
    boxes = {
        tuple(float(box.get(name)) for name in ("x", "y", "width", "height")): group.get("fill")
        for group in root.iterfind(".//{*}g")
        for box in group.iterfind("{*}rect")
    }
    assert boxes[208, 115, 282, 261] == "#0072b2"
    assert {(x, 28, 1, 435) for x in ACROSS} | {(67, y, 705, 1) for y in UP} <= set(boxes)


def test_pdf(drawing):
    pdf = encoded(drawing, ".pdf")
    assert re.search(rb"MediaBox \[0 0 600\.0+ 38[23]", pdf)  # in points, ¾ of a pixel each
    streams = re.findall(rb"stream\n(x.*?)endstream", pdf, re.DOTALL)
    page = next(text for text in map(zlib.decompress, streams) if b" cm\n" in text).decode()
    color = re.search(r"(\S+) (\S+) (\S+) scn\s+/GSa gs\s+208 115 282 261 re", page).groups()
    assert [round(255 * float(part)) for part in color] == [0x00, 0x72, 0xB2]
    assert all(f"{x} 28 1 435 re" in page for x in ACROSS)


def test_a_wide_diagram_is_exported_at_its_natural_size(qapp):
    cards = Cards([Card((0, 100, 0, 48), "a"), Card((1900, 2000, 300, 348), "b")])
    chart = Chart([cards], Axis(hidden=True), Axis(hidden=True), equal=True)
    # A border of 14 and a margin of 16 all round, and the 12 and 4 that a plot leaves free.
    assert chart_drawing(chart).size.toTuple() == (2000 + 60, 348 + 60 + 16)
