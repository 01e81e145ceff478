"""How large a table may be. Reading one of any allowed shape takes well under 2 GB."""

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError

MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 12_000_000
MAX_WORDS = 2_000_000  # different cells that are not plain numbers
MAX_BYTES = 400_000_000
MAX_LINE = 4_000_000  # characters


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise StudioError(_("The table has more than {limit:,} columns.", limit=MAX_COLUMNS))
    if rows > MAX_ROWS:
        raise StudioError(_("The table has more than {limit:,} rows.", limit=MAX_ROWS))
    if rows * columns > MAX_CELLS:
        raise StudioError(_("The table has more than {limit:,} cells.", limit=MAX_CELLS))


def check_bytes(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise StudioError(_("The file holds more than {limit:,} MB.", limit=limit // 10**6))
