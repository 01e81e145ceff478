"""Where the shipped files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]
# A wheel holds resources/ inside the package; a checkout holds it beside the package.
RESOURCES = (PACKAGE if (PACKAGE / "resources").is_dir() else PACKAGE.parent) / "resources"
