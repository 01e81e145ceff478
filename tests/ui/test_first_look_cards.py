"""The Columns and Pairs tabs under the mouse."""

from mlstudio.core.scene.changes import change, example
from mlstudio.ui.blocks.chart import ChartBlock
from mlstudio.ui.blocks.gallery import ColumnCardBlock


def test_quick_ticks_all_count_and_a_click_plots_a_pair(open_studio, hand):
    studio = open_studio(change(example(), {"data": "iris", "view.page": "project"}))
    studio.wait(everything=True)
    window, session = studio.window, studio.window.session
    cards = {card.block.name: card for card in window.findChildren(ColumnCardBlock)}
    for name in ("sepal length", "sepal width", "petal width"):  # with no wait for new cards
        hand.click(cards[name].learn)
    chosen = ("petal length", "sepal length", "sepal width")
    assert session.scene.data.features == chosen

    session.change({"view.part": "pairs"})
    studio.wait(everything=True)
    (figure,) = (
        c.figure for c in window.findChildren(ChartBlock) if c.block.key == "pairs.scatter"
    )
    hand.click(figure, figure.view.pixel(0, 2))
    view = session.scene.view
    assert (view["page"], view["x"], view["y"]) == ("explore", "sepal length", "sepal width")
    assert session.scene.data.features == chosen
