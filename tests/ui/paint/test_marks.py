"""Marks on a plot of 200 by 200 pixels, on which one unit is one pixel unless it is zoomed."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from mlstudio.core.base import marks as m
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.charts import diagram_box
from mlstudio.ui.canvas.overlay import clearest_place
from mlstudio.ui.paint.painter import MarkPainter
from mlstudio.ui.paint.plot import Plot
from mlstudio.ui.theme import Theme

BLUE, ORANGE, WHITE = "#0072b2", "#e69f00", "#ffffff"
SLATE = "#626c80"


class Reader(QPainter):
    def drawText(self, box, flags, text):
        self.written[text] = self.transform().mapRect(box)


@pytest.fixture
def draw(qapp):
    """Gives the colour at a place, and the box of each text."""

    def draw(*marks, side=200, ratio=1):
        plot, hidden = Plot(Theme()), Axis(hidden=True)
        plot.arrange(QRectF(0, 0, 200, 200), Chart((), hidden, hidden), (0, side, 0, side))
        image = QImage(200 * ratio, 200 * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(0xFFFFFFFF)
        with Reader(image) as painter:
            painter.written = {}
            MarkPainter(painter, plot.view, Theme()).draw(marks)
        return lambda x, y: image.pixelColor(x * ratio, (200 - y) * ratio).name(), painter.written

    return draw


@pytest.mark.parametrize("ratio", [1, 2])
def test_points_and_lines_lie_where_they_say_and_a_gap_lifts_the_pen(draw, ratio):
    points = m.Points(np.array([(50, 150), (np.nan, 0), (150, 150)]), np.array([0, 0, 1]))
    line = np.array([(20, 50), (80, 50), (np.nan, np.nan), (120, 50), (180, 50)])
    crossing = m.Segments(np.array([(-50.0, 20)]), np.array([(250.0, 20)]), color=1)
    color, _written = draw(points, m.Path(line, color=0), crossing, ratio=ratio)
    assert [color(x, 150) for x in (50, 58, 150)] == [BLUE, WHITE, ORANGE]
    assert [color(x, 50) for x in (50, 100, 150)] == [BLUE, WHITE, BLUE]
    assert color(100, 20) == ORANGE


@pytest.mark.parametrize(("count", "middle", "edge"), [(20, "#b9bfcb", WHITE), (2, SLATE, SLATE)])
def test_points_with_no_class_cover_none_that_has_one_and_fade_if_many(draw, count, middle, edge):
    places = np.array([(50.0, 50), (50, 50), (150, 50), *[(100, 150)] * count])
    color, _written = draw(m.Points(places, np.array([1, -1, -1, *[-1] * count])))
    assert [color(x, 50) for x in (50, 150, 154)] == [ORANGE, middle, edge]


def test_labels_at_one_place_take_different_sides(draw):
    place = np.array([(100.0, 100)])
    _color, written = draw(*(m.Labels(place, [text], (0, 2), boxed=True) for text in "ij"))
    assert written["i"].bottom() < 100 < written["j"].top()


def test_a_cards_text_grows_with_the_zoom_is_cut_to_fit_and_goes_when_unreadable(draw):
    cards = m.Cards([m.Card((10, 90, 20, 68), "a very long question indeed", "7 rows")])
    for side, width in ((200, 62), (100, 124)):  # 80 units, less 9 at each side
        _color, written = draw(cards, side=side)
        title, detail = written
        assert title.startswith("a ver") and title.endswith("…") and detail == "7 rows"
        assert written[title].width() == pytest.approx(width)
    assert not draw(cards, side=1000)[1]


def test_cards_out_of_view_are_not_drawn(draw):
    cards = [m.Card((100 * k + 10, 100 * k + 90, 20, 68), str(k)) for k in range(2000)]
    assert list(draw(m.Cards(cards))[1]) == ["0", "1"]


def test_a_card_shows_few_rows_as_symbols_and_many_as_a_bar(draw):
    color, written = draw(m.Cards([m.Card((41, 159, 20, 68), "?", mix=(75, 25))]))
    assert "100" in written  # which leaves the bar about 75 of the 100 units
    assert [color(x, 34) for x in (52, 102, 110, 121, 153)] == [BLUE, BLUE, ORANGE, ORANGE, WHITE]
    color, _written = draw(m.Cards([m.Card((41, 159, 20, 68), "?", mix=(2, 1))]))
    assert [color(x, 34) for x in (78, 89, 100, 111, 122)] == [WHITE, BLUE, BLUE, ORANGE, WHITE]


def test_a_link_leaves_upright_and_has_its_width(draw):
    link = m.Links(np.array([(50.0, 190)]), np.array([(150.0, 10)]), np.array([10.0]))
    color, _written = draw(link)
    assert [color(x, 188) != WHITE for x in (43, 46, 53, 57)] == [False, True, True, False]
    assert color(100, 100) != WHITE == color(75, 145)  # which a straight line would cross


@pytest.mark.parametrize(
    ("whole", "selected", "shown"),
    [
        ((-50, 50, -48, 0), False, (-320, 320, -224, 176)),  # enlarged by no more than a quarter
        ((-500, 500, -500, 0), False, (-500, 500, -562.5, 62.5)),
        ((-1500, 1500, -2000, 0), False, (-500, 500, -625, 0)),  # at its root, and readable
        ((-8000, 8000, -2000, 0), False, (-8000, 8000, -6000, 4000)),  # as a map
        ((-8000, 8000, -2000, 0), True, (-500, 500, -625, 0)),
    ],
)
def test_a_diagram_opens_at_a_sensible_size(whole, selected, shown):
    root = m.Card((-40, 40, -48, 0), "", selected=selected)
    assert diagram_box(whole, 800, 500, root) == pytest.approx(shown)


def test_the_hover_card_takes_the_corner_that_hides_no_points():
    rows, plot = np.array([(350.0, 350), (50, 350), (350, 50)]), QRectF(0, 0, 400, 400)
    place = clearest_place(QSizeF(100, 100), plot, QPointF(200, 200), rows, Theme())
    assert place == QRectF(6, 6, 100, 100)


def test_a_points_area_follows_its_rows_weight(draw):
    places, classes = np.array([(50.0, 50), (100, 50), (150, 50)]), np.zeros(3, int)
    weights = m.Weights(np.array([7, 7, 9, -1]), np.array([4, 5, 0.25, 99]))  # 7 was drawn twice
    color, _written = draw(weights.applied(m.Points(places, classes, np.array([7, 8, 9]))))
    widths = [sum(color(x + k, 50) != WHITE for k in range(-24, 25)) for x in (50, 100, 150)]
    assert widths == pytest.approx([3 * 11, 11, 11 / 2], abs=1.5)
