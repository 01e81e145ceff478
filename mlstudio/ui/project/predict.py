"""The Predict tab."""

from mlstudio.ui.panes import PlainPane
from mlstudio.ui.session import Session


class PredictPane(PlainPane):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "predict")
