"""The Predictions tab."""

import mlstudio.ui.blocks.sheet  # noqa: F401  # it adds the widget for its table
from mlstudio.ui.panes import PlainPane
from mlstudio.ui.session import Session


class PredictPane(PlainPane):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "predict")
