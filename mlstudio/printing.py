"""Reports on a terminal: as JSON for programs, or as a few aligned lines for people."""

import json
import math
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from mlstudio.core.base.cancel import Pace
from mlstudio.core.base.numerals import UNDEFINED

_DIGITS = 7
_FOREIGN = re.compile(r"[^\x00-\x7f]+")
_SHOWN = ("model", "method", "rows", "train_rows", "test_rows", "encoding", "target", "positive")


def as_json(report: object) -> str:
    """Plain ASCII, so that it reads the same through any console or pipe."""
    import msgspec  # many times faster than `json` with numbers, and it writes null for NaN

    try:
        compact = msgspec.json.encode(report, enc_hook=lambda array: array.tolist())
    except UnicodeError:  # a name was typed in another encoding than the terminal's
        return json.dumps(_plain(report))
    text = msgspec.json.format(compact, indent=0).decode()
    return text if text.isascii() else _FOREIGN.sub(lambda word: json.dumps(word[0])[1:-1], text)


def as_text(command: str, report: Any) -> str:
    report = _plain(report)
    if command == "models":
        return "\n\n".join(map(_model, report))
    if command == "lessons":
        return _table([[entry["id"], entry["title"]] for entry in report])
    if report.get("method") == "own" and "splits" in report:
        report |= {"rows": None} | {k: report["splits"][0][k] for k in ("train_rows", "test_rows")}
    keys = (*_SHOWN, *(key for key in report if key.endswith("objective")), "converged")
    parts = [_table([[key, report[key]] for key in keys if report.get(key) is not None])]
    inference = report.get("inference") or {}
    if "table" in inference:
        parts += _inference(inference, report.get("digits") or 0)
    elif report.get("coefficients") is not None:
        parts.append(_weights(report))
    if "columns" in report:
        parts.append(_records(report["columns"], ("name", "kind", "role", "missing")))
    if "pairs" in report:
        parts += _comparison(report)
    if isinstance(report.get("classes"), dict):
        parts.append(_table([["class", "rows"], *report["classes"].items()]))
    baseline = [("baseline", report["baseline"])] if "baseline" in report else []
    parts += [_table([*report.get("metrics", {}).items(), *baseline]), report.get("verdict", "")]
    notes = filter(None, (*report["notes"], inference.get("reason"), *inference.get("notes", ())))
    parts.append("\n".join(_cell(note["text"]) for note in notes))
    return "\n\n".join(filter(None, parts))


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Drawn on standard error, if that is a terminal, and wiped afterwards."""
    pace, terminal = Pace(), bool(sys.stderr) and sys.stderr.isatty()

    def show(done: int, total: int) -> None:
        if terminal and pace.due():
            bar = "#" * (30 * done // total)
            print(f"\r[{bar:<30}] {done}/{total}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if terminal:
            print("\r" + " " * 50 + "\r", end="", file=sys.stderr, flush=True)


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "iub" or (value.dtype.kind == "f" and np.isfinite(value).all()):
            return value.tolist()
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _weights(report: dict[str, Any]) -> str:
    """A column for the fit, or for each of its classes or learners."""
    names, bs, ws = report["classes"], report["intercept"], report["coefficients"]
    if not isinstance(bs, list):
        names, bs, ws = ["coefficient"], [bs], [ws]
    elif report.get("multiclass", "ovr") != "ovr":
        names = [f"{entry['positive']} / {entry['negative']}" for entry in report["learners"]]
    terms = zip(report["terms"], *ws, strict=True)
    digits = max(_DIGITS, report.get("digits") or 0)  # more, where large terms nearly cancel
    return _table([["term", *names], ["(intercept)", *bs], *terms], digits)


def _inference(inference: dict[str, Any], digits: int) -> Iterator[str]:
    """The weights with their tests, what they are measured from, and the test of them all."""
    titles = {"standard_error": "std_error", "statistic": inference["statistic"]}
    titles |= {"weight": "coefficient", "low": "lower_95", "high": "upper_95"}
    table, places = (
        inference["table"],
        {"weight": max(_DIGITS, digits), "statistic": 4, "p_value": 4},
    )
    rows = ([_cell(value, places.get(key, _DIGITS)) for key, value in row.items()] for row in table)
    yield _table([[titles.get(key, key) for key in table[0]], *rows])
    references = [f"{name}={word}" for name, word in inference["reference_values"].items()]
    facts = {"reference_class": inference["reference_class"], "reference": ", ".join(references)}
    yield _table([*(fact for fact in facts.items() if fact[1]), *inference["summary"].items()])


def _comparison(report: dict[str, Any]) -> Iterator[str]:
    """The measures, then the p-value behind each pair's verdict."""
    models, pairs = report["models"], report["pairs"]
    names = [f"{number}: {entry['model']}" for number, entry in enumerate(models, 1)]
    rows = (
        [key, *(None if entry["failed"] else entry["metrics"][key] for entry in models)]
        for key in models[0]["metrics"]
    )
    yield _table([["", *names], *rows])
    yield _records(pairs, ("models", "gap", "test", "p_value", "better"))
    # Of several pairs' other tests none is adjusted, and so many p-values would only mislead.
    if len(pairs) == 1 and report["tests"]:
        yield _records(report["tests"], ("name", "statistic", "p_value"))


def _records(entries: Sequence[dict[str, Any]], keys: Sequence[str]) -> str:
    return _table([keys, *([entry[key] for key in keys] for entry in entries)])


def _model(model: dict[str, Any]) -> str:
    rows = [["", f"{p['key']}={_cell(p['default'])}", p["allowed"]] for p in model["parameters"]]
    return f"{model['id']}: {model['title']}. {model['summary']}\n{_table(rows)}"


def _cell(value: object, digits: int = _DIGITS) -> str:
    if isinstance(value, float) or value is None:
        return UNDEFINED if value is None else f"{value:.{digits}g}"
    if isinstance(value, bool):
        return str(value).lower()
    text = "" if value == [] else str(value)
    # A name from a file must not be able to steer the terminal.
    return "".join(repr(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def _table(rows: Sequence[Sequence[object]], digits: int = _DIGITS) -> str:
    cells = [[_cell(value, digits) for value in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(c + " " * (w - _width(c)) for c, w in zip(row, widths, strict=True))
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
