"""A Windows to try things in, and all that it takes to make up for where Wine differs."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

from workshop import PINS, conda_packages, fresh, write

# Wine 8 crashes when Python asks WMI for the system's version, and when Qt asks for its colours.
_SITE = """import sys
sys.modules["_wmi"] = None
if "-P" not in sys.orig_argv and "user_path" not in str(sys.orig_argv):
    from PySide6.QtGui import QGuiApplication
    QGuiApplication.setDesktopSettingsAware(False)
"""
_OVERRIDES = "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d"  # no prompts, and no debugger


class Wine:
    def __init__(self, prefix, display):
        self.drive = prefix / "drive_c"
        self.variables = os.environ | {
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
            "DISPLAY": display,
            "LC_ALL": "zh_CN.UTF-8",  # Wine's shortcuts hold only the locale's own characters
            "LOCPATH": str(prefix),
        }

    def create(self):
        # Wine goes by a locale's name, so the one that every Debian has will do.
        (fresh(self.drive.parent) / "zh_CN.UTF-8").symlink_to("/usr/lib/locale/C.utf8")
        self.run("wineboot", "-i")
        self.run("winecfg", "-v", "win10")
        # NumPy needs functions that Wine's C runtime lacks, so Python gets Microsoft's.
        (runtime,) = conda_packages("win-64", [PINS["wine"]]).values()
        self.stop()
        shutil.copy(runtime / "ucrtbase.dll", self.drive / "windows/system32")
        for program in ("python.exe", "pythonw.exe"):
            key = rf"HKCU\Software\Wine\AppDefaults\{program}\DllOverrides"
            self.run("reg", "add", key, "/v", "ucrtbase", "/d", "native")

    def start(self, *command, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)  # files do not work
        words = {"encoding": "utf-8", "errors": "replace", "env": self.variables | variables}
        return subprocess.Popen(["wine", *command], cwd=self.drive.parent, **pipes, **words)

    def run(self, *command, **variables):
        process = self.start(*command, **variables)
        out, errors = process.communicate(timeout=900)
        return subprocess.CompletedProcess(command, process.returncode, out, errors)

    def double_click(self, file):
        # Windows adds the user's file types to the machine's, and Wine does not.
        self.run("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f")
        self.start("start", file)

    def registry(self, key):
        """A key's values, as the text of a .reg file, or None if it is not there."""
        if self.run("reg", "export", key, r"C:\key.reg", "/y").returncode:
            return None
        return (self.drive / "key.reg").read_text(encoding="utf-16").replace("\\\\", "\\")

    def wait_for_window(self, title):
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        variables = self.variables | {"LC_ALL": "C.UTF-8", "LOCPATH": ""}
        deadline = time.monotonic() + 180
        while subprocess.run(search, env=variables, capture_output=True).returncode:
            assert time.monotonic() < deadline, f"No window was named {title}."
            time.sleep(0.5)

    def wait(self):
        subprocess.run(["wineserver", "-w"], env=self.variables, timeout=900)

    def stop(self):
        """End this prefix's programs."""
        subprocess.run(["wineserver", "-k"], env=self.variables)
        self.wait()

    def name_of(self, path):
        return "C:\\" + "\\".join(path.relative_to(self.drive).parts)


@contextmanager
def adapted(tree):
    """For as long as this lasts, the program in `tree` can run under Wine."""
    site = tree / "runtime/Lib/site-packages"
    write(site / "sitecustomize.py", _SITE)
    yield
    for path in (site / "sitecustomize.py", *site.glob("__pycache__/sitecustomize.*")):
        path.unlink()
