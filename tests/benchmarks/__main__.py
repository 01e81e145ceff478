"""Prints the tables in docs/performance.md: `python -m tests.benchmarks [SECTION …]`."""

import argparse
import json
import os
import subprocess
import tempfile

SECTIONS = (
    "start",
    "frames",
    "models",
    "ensembles",
    "drags",
    "stalls",
    "diagram",
    "fits",
    "tables",
    "families",
    "evaluation",
    "predictions",
    "everything",
    "once",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument(
        "--orange",
        nargs=2,
        metavar=("PYTHON", "SCRIPT"),
        help="Orange's Python and the script that times it, to run in the same go",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as profile:
        os.environ.update(XDG_CONFIG_HOME=profile, XDG_DATA_HOME=profile)
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        orange = json.loads(subprocess.check_output(options.orange)) if options.orange else {}
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from tests.benchmarks import everything, families, library, project, window

        modules = window, library, families, project, everything
        for name in options.sections or SECTIONS:
            section = next(getattr(m, name) for m in modules if hasattr(m, name))
            print(f"\n{section.__doc__}\n")
            for k, row in enumerate(section(orange)):
                print("| " + " | ".join(map(cell, row)) + " |", flush=True)
                if k == 0:
                    print("|---" * len(row) + "|")


def cell(value):
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


main()
