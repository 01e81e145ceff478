"""What the packages' launchers run.

Another Python or Qt on the machine may have left variables that point at its own files. `-I`
hides Python's from this process, but Qt and the worker processes would still read them.
"""

import os
import sys

from mlstudio.cli import main
from mlstudio.ui.failures import run_without_console

_FOREIGN = ("PYTHON", "PYQTGRAPH_", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH")

for name in [name for name in os.environ if name.startswith(_FOREIGN)]:
    del os.environ[name]
os.environ["PYTHONNOUSERSITE"] = "1"

# pythonw.exe has no console. A lab's script that runs the self-test must not meet a box.
if sys.stderr is None and "self-test" not in sys.argv:
    raise SystemExit(run_without_console(main))
raise SystemExit(main())
