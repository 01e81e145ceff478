"""`mlstudio self-test`. Qt is imported late, so that a broken Qt is reported like any failure."""

import os
import platform
import sys
import traceback
from contextlib import ExitStack, suppress
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from mlstudio.core.base.i18n import N_, _, language, set_language
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.version import __version__
from mlstudio.ui.launch import check_system

_LIBRARIES = ("PySide6-Essentials", "pyqtgraph", "numpy", "scipy", "scikit-learn", "ziamath")
_STEPS = {
    "open_window": N_("Open the window"),
    "fit_own_model": N_("Fit one of ML Studio's models"),
    "fit_library_model": N_("Fit one of scikit-learn's models"),
    "typeset_formula": N_("Typeset a formula"),
    "load_lesson": N_("Load a Chinese lesson"),
    "reopen_scene": N_("Save and reopen a scene"),
    "export_figure": N_("Export a figure"),
}


def self_test() -> int:
    """Try each part of the installation. Returns 0 if all of them worked, and otherwise 1."""
    spoken, failures = language(), 0

    def say(text: str, step: str = "", **values: object) -> None:
        shown = language()  # the window's, which the steps change
        set_language(spoken)
        print(_(text, step=_(step), **values), flush=True)
        set_language(shown)

    print(_versions(), flush=True)
    if _lacks_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        say(N_("There is no display, so the window is drawn off screen."))
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        for name, title in _STEPS.items():
            try:
                if name == "open_window":
                    check_system()
                    from mlstudio.ui.self_test_steps import SelfTestSteps

                    steps = SelfTestSteps(Path(folder), cleanup)
                steps.attempt(name)
                say(N_("Passed: {step}"), title)
            except Exception as error:
                failures += 1
                say(N_("FAILED: {step}"), title)
                plain = isinstance(error, StudioError)
                print(error if plain else traceback.format_exc(), file=sys.stderr, flush=True)
                if name == "open_window":
                    break  # all the others need it
    set_language(spoken)
    print(_("This installation has a fault.") if failures else _("This installation works."))
    return int(failures > 0)


def _lacks_display() -> bool:
    told = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform == "linux" and not any(map(os.environ.get, told))


def _versions() -> str:
    versions = dict.fromkeys(_LIBRARIES, "?")
    for name in versions:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return (
        f"ML Studio {__version__}, Python {platform.python_version()}, {platform.platform()}\n"
        + ", ".join(f"{name} {version}" for name, version in versions.items())
    )
