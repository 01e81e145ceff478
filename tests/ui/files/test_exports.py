import csv
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.marks import Path
from mlstudio.core.base.notes import StudioError
from mlstudio.core.files.tables import read_table
from mlstudio.core.scene import changes, player
from mlstudio.core.views import report
from mlstudio.core.views.canvas.figure import MAX_FILM, film
from mlstudio.ui.files import figures
from mlstudio.ui.files.formats import encoded

NAMES = ["=1+1", "<b>x</b>", r"a_$\b", '"); print("', "密度"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.addresses = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


def assert_alike(path, png):
    """The whole figure, and on their own the title and the legend, where the words are."""
    with Image.open(path) as first, Image.open(png) as second:
        a, b = (
            np.asarray(i.crop(second.getbbox()).convert("L").reduce(4)) for i in (first, second)
        )
    for band in (slice(None), slice(0, 20), slice(-16, None)):
        assert np.corrcoef(a[band].ravel(), b[band].ravel())[0, 1] > 0.9


@pytest.fixture
def odd_scene(odd_file, qapp):
    return changes.scene_of(read_table(odd_file))


def test_an_svg_needs_no_font_and_shows_what_the_png_does(odd_scene, tmp_path):
    for name in ("a.png", "a.SVG"):
        figures.render(odd_scene, tmp_path / name)
    root = ElementTree.parse(tmp_path / "a.SVG").getroot()
    assert not {"text", "b"} & {element.tag.partition("}")[2] for element in root.iter()}
    assert all(name in root[0].text for name in NAMES[1:4])
    renderer = QSvgRenderer(str(tmp_path / "a.SVG"))
    image = QImage(renderer.viewBox().size() * 2, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.save(str(tmp_path / "svg.png"))
    assert_alike(tmp_path / "svg.png", tmp_path / "a.png")


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler")
def test_a_pdf_holds_its_glyphs_and_shows_what_the_png_does(odd_scene, tmp_path):
    for name in ("a.png", "a.pdf"):
        figures.render(odd_scene, tmp_path / name)
    subprocess.run(
        ["pdftoppm", "-r", "192", "-png", "-singlefile", "a.pdf", "pdf"], cwd=tmp_path, check=True
    )
    assert_alike(tmp_path / "pdf.png", tmp_path / "a.png")
    text = subprocess.check_output(["pdftotext", "a.pdf", "-"], cwd=tmp_path).decode()
    assert all(name.replace(" ", "") in re.sub(r"\s", "", text) for name in (*NAMES, "−2"))


def test_render_refuses(qapp, tmp_path):
    blank = changes.change(changes.example(), {"data": "blank"})
    for scene, name in (
        (changes.example(), "a.jpg"),
        (blank, "a.png"),
        (changes.example(), "no/a.png"),
    ):
        with pytest.raises(StudioError):
            figures.render(scene, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_compare_copies_every_canvas(studio, finish):
    widths = []
    for page in ("explore", "compare"):
        studio.window.show_page(page)
        studio.window.exports.copy()
        finish(studio)
        widths.append(QApplication.clipboard().image().width())
    assert widths == [1920, 2560]


def test_a_right_click_saves_a_chart(studio, choose, finish, tmp_path):
    chart = Chart([Path(np.eye(2), label="<b>x</b>")], Axis("x"), Axis("y"), "A <title> & more")
    studio.window.session.figure_menu.emit(chart, QPoint(50, 50))
    menu = QApplication.activePopupWidget()
    choose(tmp_path / "chart")
    menu.actions()[2].trigger()
    menu.close()
    finish(studio)
    assert ElementTree.parse(tmp_path / "chart.svg").getroot()[0].text == chart.title


def test_a_gif_has_every_step_of_a_short_run(studio, finish, tmp_path):
    studio.set("logistic")
    studio.window.exports.gif(tmp_path / "a.gif")
    finish(studio)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == len(player.run_of(studio.scene)) > 3


def test_a_long_run_is_thinned_but_keeps_both_ends():
    scene = changes.change(changes.example(), {"model": "perceptron"})
    *_progress, steps = film(scene, (-4, 4, -3, 3))
    shown = [step.frame.playback.index for step in steps]
    assert len(set(shown)) == MAX_FILM
    assert (shown[:3], shown[-1]) == ([0, 1, 2], len(player.run_of(scene)) - 1)


def test_names_stay_text_in_the_csv_and_the_report(studio, finish, odd_file, tmp_path):
    studio.window.documents.open(odd_file)
    studio.window.exports.csv(tmp_path / "a.csv")
    studio.window.exports.script(tmp_path / "a.py")
    studio.window.exports.report(tmp_path / "a.html")
    finish(studio)
    rows = list(csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (len(rows), rows[0][:3]) == (31, ["'=1+1", "密度", "<b>x</b>"])
    assert "LogisticRegression" in (tmp_path / "a.py").read_text(encoding="utf-8")
    page = Page(tmp_path / "a.html")
    assert set(NAMES) <= set(page.texts)
    assert f"{studio.result.metrics.error:.1%}" in page.texts
    assert {"svg", "img", "table"} <= set(page.tags)
    assert not {"b", "script", "link"} & set(page.tags)
    assert all(address.startswith("data:image/png") for address in page.addresses)


@pytest.mark.parametrize(
    "change", [{"data": "blank"}, {"view.page": "compare"}, {"view.page": "experiments"}]
)
def test_a_report_of_any_page(qapp, change):
    scene = changes.change(changes.example(), change)
    *_progress, contents = report.gather(scene, figures.box_for(scene))
    text = report.report_html(
        contents, None, lambda chart: encoded(figures.chart_drawing(chart), ".png", 1.5)
    )
    assert "<h2>Results</h2>" in text
    assert "<h2>Settings</h2>" in text
