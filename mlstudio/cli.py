"""The `mlstudio` command. Each command imports only what it needs, and most need no Qt."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from mlstudio.core.base.i18n import LANGUAGES, _, set_language
from mlstudio.core.base.notes import StudioError
from mlstudio.core.base.version import __version__

COMMANDS = {
    "inspect": "show how a table was read",
    "fit": "fit a model on every row",
    "evaluate": "estimate a model's error on held-out rows",
    "compare": "test whether models really differ",
    "predict": "train on one file, and predict the rows of another",
    "render": "draw the canvas as a PNG, SVG or PDF file",
    "models": "list the models and their settings",
    "lessons": "list the lessons",
    "self-test": "check that this installation works",
}

_LEARNING = ("fit", "evaluate", "compare", "predict", "render")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StudioError(message)


def main(arguments: Sequence[str] | None = None) -> int:
    # Read when NumPy loads. Its spare threads slow the start, and small matrices gain nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if stream and hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # a console may lack 密度 or ξ
    try:
        name = _take_command(arguments)
        options, extra = _parser(name).parse_known_args(arguments)
        set_language(options.lang or "en")
        if name is None and options.file and not _can_be_opened(options.file):
            raise StudioError(_("There is no file or command “{name}”.", name=options.file))
        if extra:
            raise StudioError("unrecognized arguments: " + " ".join(extra))
        from mlstudio import commands

        return commands.run(name, options)
    except StudioError as error:
        print("mlstudio:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `mlstudio models | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _can_be_opened(name: str) -> bool:
    from mlstudio.core.data.bundled import is_bundled

    return os.path.exists(name) or is_bundled(name)  # noqa: PTH110


def _take_command(arguments: list[str]) -> str | None:
    """Remove the command's name, which comes first or just after the language."""
    at = 0
    if arguments and arguments[0].startswith("--lang"):
        at = 1 if "=" in arguments[0] else 2
    return arguments.pop(at) if at < len(arguments) and arguments[at] in COMMANDS else None


def _parser(name: str | None) -> _Parser:
    if name is None:
        parser = _Parser(
            prog="mlstudio",
            description="Learn machine learning by touching it. With no command, opens the window.",
            epilog="commands (each has its own --help):\n"
            + "\n".join(f"  {command:<11}{about}" for command, about in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("file", nargs="?", metavar="FILE", help="a table, a scene or a lesson")
        parser.add_argument("--version", action="version", version=f"mlstudio {__version__}")
    else:
        parser = _Parser(prog=f"mlstudio {name}", description=COMMANDS[name].capitalize() + ".")
    add = parser.add_argument
    add("--lang", choices=list(LANGUAGES), help="the language of what is shown")
    if name in ("inspect", *_LEARNING):
        add("file", metavar="FILE", help="a table, a scene, or a bundled table's id such as iris")
    if name == "predict":
        add("new", metavar="NEW", help="the rows to predict; columns are matched by name")
        add("-o", "--output", metavar="OUT.csv", help="write NEW's rows with their predictions")
        add("--answers-only", action="store_true", help="give only each id and its prediction")
    if name in (None, "inspect", *_LEARNING):
        add(
            "--derive",
            action="append",
            metavar="NAME=EXPRESSION",
            help='a new column, such as "both=TV*Radio"; repeatable',
        )
        add(
            "--target",
            metavar="COL",
            help="a name, or a number from 1; by default a column named like a label, or the last",
        )
        add("--features", metavar="A,B", help="by default all others that are not set aside")
        add(
            "--positive",
            metavar="CLASS",
            help="by default the one that says yes, or a rare one, or the last in sorted order",
        )
        add("--encoding", help="such as gbk; by default it is worked out, like the next six")
        add("--separator", help="such as ; or tab")
        add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark")
        add("--day-first", action=argparse.BooleanOptionalAction, help="in dates such as 01/02/24")
        add("--year-first", action="store_true", default=None, help="in dates such as 24/01/05")
        add("--header", action=argparse.BooleanOptionalAction, help="whether the columns are named")
        add("--sheet", help="of a workbook")
    if name in (None, *_LEARNING):
        add(
            "--model",
            action="append",
            default=[],
            metavar="SPEC",
            help="such as svm:C=100,kernel=rbf",
        )
    if name in ("evaluate", "compare"):
        add("--method", choices=["holdout", "cv", "loo", "bootstrap"], help="by default cv")
        add("--test", metavar="OTHER", help="train on all of FILE, and test on this file")
        add("--test-where", metavar="CONDITION", help='test on the rows where, say, "year >= 2005"')
        add("--folds", metavar="K", help="for cv; by default 10")
        add("--repeats", metavar="R", help="by default 1")
        add("--test-share", dest="share", metavar="S", help="for holdout; by default 0.2")
        add("--seed", metavar="S", help="by default 0")
    if name == "render":
        add("-o", "--output", required=True, metavar="OUT", help="ends in .png, .svg or .pdf")
    elif name not in (None, "self-test"):
        add("--json", action="store_true", help="print JSON")
    return parser
