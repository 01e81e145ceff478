"""Choosing the case that a model explains, with the mouse."""

from PySide6.QtCore import QPointF

from mlstudio.core.base.numerals import number
from mlstudio.core.scene.changes import change, example
from mlstudio.core.scene.layout import layout_of
from mlstudio.ui.blocks.tables import GridBlock


def test_a_dragged_point_becomes_the_case_in_the_same_undo_step(open_studio, hand):
    before = change(example(), {"model": "naive-bayes"})
    studio = open_studio(before)
    canvas, session = studio.window.workspace.canvas, studio.window.session
    row = int(layout_of(before).points[:, 1].argmax())
    start = QPointF(*canvas.pixels()[row])
    hand.drag(canvas, start, start + QPointF(-30, 20))
    studio.wait(everything=True)
    grids = (grid.block for grid in studio.window.findChildren(GridBlock))
    product = next(grid for grid in grids if grid.key == "product")
    assert product.rows[2][0].text == f"x₁ = {number(layout_of(studio.scene).points[row, 0])}"
    session.undo()
    assert studio.scene == before
