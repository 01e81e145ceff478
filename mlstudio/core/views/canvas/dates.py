"""A place on an axis of dates, in words. Year first reads the same in every language."""

import numpy as np

from mlstudio.core.data.dataset import SECONDS_A_DAY

_FIRST, _LAST = -719_162, 2_932_896  # the years 1 to 9999, in days since 1970-01-01


def rough_date(days: float, span: float) -> str:
    """As exactly as is of use on an axis that is `span` days long."""
    if not _FIRST <= days <= _LAST:
        return "—"
    unit = "D" if span > 20 else "m" if span > 0.1 else "s"
    moment = np.datetime64(round(days * SECONDS_A_DAY), "s")
    return str(moment.astype(f"datetime64[{unit}]")).replace("T", " ")
