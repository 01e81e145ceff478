"""The Report tab."""

from mlstudio.ui.panes import PlainPane
from mlstudio.ui.session import Session


class ReportPane(PlainPane):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "report")
