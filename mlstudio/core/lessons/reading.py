"""From a Markdown file, and its translations beside it, to a `Lesson`."""

import re
import textwrap
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec

from mlstudio.core.base.expressions import expression
from mlstudio.core.base.i18n import LANGUAGES, _, ngettext
from mlstudio.core.files.source import encoding_of, naming, read_bytes
from mlstudio.core.lessons.facts import SETTINGS, check_name
from mlstudio.core.lessons.lesson import (
    Kind,
    Lesson,
    LessonHead,
    LessonStep,
    Option,
    Passage,
    StepScript,
    StepWords,
    Wording,
)
from mlstudio.core.lessons.text import PLACEHOLDER, names_in

MAX_BYTES = 4_000_000
MAX_STEPS = 40
MAX_TEXT = 6_000  # characters in one passage
_SECTIONS = (*SETTINGS, "models", "new", "case", "report")
_OPTION = re.compile(r"[-*] \[([ xX])\] +(\S.*)")
Schema = TypeVar("Schema")


@dataclass
class _Section:
    """What stands under one heading. Its passages are by name, or by number for the choices."""

    title: Passage
    lines: dict[str | int, list[tuple[int, str]]] = field(default_factory=dict)
    choices: list[tuple[Passage, bool]] = field(default_factory=list)

    def passage(self, name: str | int) -> Passage:
        lines = dict(self.lines.get(name, []))
        used = [number for number, line in lines.items() if line.strip()]
        if not used:
            return replace(self.title, text="")
        text = "\n".join(lines.get(number, "") for number in range(used[0], used[-1] + 1))
        return Passage(text if name == "toml" else textwrap.dedent(text), self.title.file, used[0])


def read_lesson(path: Path) -> Lesson:
    """`path` may be a translation's."""
    base, _dot, code = path.stem.rpartition(".")
    if code in LANGUAGES and base and path.with_stem(base).is_file():
        path = path.with_stem(base)
    top, *sections = _sections(path)
    head = _decoded(top.passage("toml"), LessonHead)
    wordings = {str(head.language): _wording(top, sections, head)}
    steps = _steps(sections)
    for code in LANGUAGES:
        if code not in wordings and (sibling := path.with_stem(f"{path.stem}.{code}")).is_file():
            wordings[code] = _translation(sibling, wordings[head.language])
    return Lesson(path, head, steps, wordings)


def read_text(path: Path) -> str:
    with naming(path.name):
        raw = read_bytes(path, MAX_BYTES)
        text = raw.decode(encoding_of(raw), "replace")
    return re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))


def _sections(path: Path) -> list[_Section]:
    sections: list[_Section] = []
    place: str | int = "body"
    fence: Passage | None = None
    for number, line in enumerate(read_text(path).split("\n"), 1):
        here = Passage(line, path.name, number)
        if fence is not None:
            if line.strip() == "```":
                fence = None
            else:
                sections[-1].lines["toml"].append((number, line))
        elif line.startswith("## " if sections else "# ") and line[2:].strip():
            if len(sections) > MAX_STEPS:
                raise here.error(_("A lesson has at most {count} steps.", count=MAX_STEPS))
            sections.append(_Section(replace(here, text=line[2:].strip()[:200])))
            place = "body"
        elif not sections:
            if line.strip():
                raise here.error(_("A lesson starts with its title, such as “# My lesson”."))
        elif line.startswith("```"):
            if line[3:].strip() != "toml" or "toml" in sections[-1].lines:
                raise here.error(_("A step has at most one block, which starts with ```toml."))
            fence, sections[-1].lines["toml"] = here, []
        elif re.match("#+ ", line):
            place = line.removeprefix("### ").strip().lower()
            if place not in ("hint", "then") or place in sections[-1].lines:
                raise here.error(_("Use “## ” for a step, and in it “### Hint” or “### Then”."))
            sections[-1].lines[place] = []
        elif option := _OPTION.match(line):
            place = len(sections[-1].choices)
            sections[-1].choices.append((replace(here, text=option[2]), option[1] != " "))
        else:
            if isinstance(place, int) and line[:1].strip():
                raise here.error(_("Indent a choice’s explanation, or put “### Then” above this."))
            sections[-1].lines.setdefault(place, []).append((number, line))
    if fence is not None:
        raise fence.error(_("This block is never closed with ```."))
    if len(sections) < 2:
        raise Passage("", path.name).error(_("There are no steps. Start each with “## ”."))
    return sections


def _wording(top: _Section, sections: list[_Section], head: LessonHead) -> Wording:
    steps = []
    for section in sections:
        body, hint, then = map(section.passage, ("body", "hint", "then"))
        options = tuple(
            Option(text, right, section.passage(k))
            for k, (text, right) in enumerate(section.choices)
        )
        if options and not (2 <= len(options) <= 8 and any(option.right for option in options)):
            raise options[0].text.error(_("Give 2 to 8 choices, and mark the right one with [x]."))
        for option in options:
            if not option.right and not option.why.text:
                raise option.text.error(_("Say why this choice is wrong, indented under it."))
        steps.append(StepWords(section.title, body, options, hint, then))
        for passage in steps[-1].passages:
            if len(passage.text) > MAX_TEXT:
                raise passage.error(_("This text is too long for one step. Split it."))
            for match in PLACEHOLDER.finditer(passage.text):
                _check(match[1], passage)
    summary = " ".join(top.passage("body").text[:400].split())
    return Wording(top.title.text, summary, tuple(steps), head.words, head.symbols)


def _steps(sections: list[_Section]) -> tuple[LessonStep, ...]:
    """Those with no id count from 1, so adding one that has an id moves nobody's progress."""
    steps: dict[str, LessonStep] = {}
    numbers = count(1)
    for step in map(_step, sections):
        if step.id in steps:
            raise step.source.error(_("Another step has the id “{id}”.", id=step.id), step.id)
        step = step if step.id else replace(step, id=str(next(numbers)))
        steps[step.id] = step
    return tuple(steps.values())


def _step(section: _Section) -> LessonStep:
    source = section.passage("toml")
    script = _decoded(source, StepScript)
    kind: Kind = "predict" if section.choices else "task" if script.goal else "explain"
    if script.goal and (section.choices or script.answer is None):
        raise source.error(_("A step with a goal needs an [answer], and has no choices."), "goal")
    if kind == "explain" and (script.answer or section.lines.keys() & {"hint", "then"}):
        raise section.title.error(_("Only a step with choices or a goal has a hint or an answer."))
    others = [script.answer, *script.also]
    for text in (*script.goal, *script.claims, *(c for s in others if s for c in s.claims)):
        _check(text, source)
    return LessonStep(script.id, kind, script, source)


def _translation(path: Path, original: Wording) -> Wording:
    top, *sections = _sections(path)
    wording = _wording(top, sections, _decoded(top.passage("toml"), LessonHead))
    if len(sections) != len(original.steps):
        text = ngettext(
            "The original has {count} step.", "The original has {count} steps.", len(original.steps)
        )
        raise top.title.error(text)
    if odd := sorted(wording.symbols.keys() ^ original.symbols.keys()):
        raise top.title.error(_("Only one language explains the symbol {symbol}.", symbol=odd[0]))
    for section, words, model in zip(sections, wording.steps, original.steps, strict=True):
        if "toml" in section.lines:
            raise section.passage("toml").error(_("A translated step holds only words."))
        if [o.right for o in words.options] != [o.right for o in model.options]:
            raise words.title.error(_("This step’s choices differ from the original’s."))
        for ours, theirs in zip(words.passages, model.passages, strict=True):
            if bool(ours.text) != bool(theirs.text):
                raise ours.error(_("A text is missing here, or is not in the original."))
            if odd := sorted(names_in(ours.text) ^ names_in(theirs.text)):
                raise ours.error(_("Only one language quotes “{name}”.", name=odd[0]), odd[0])
    return wording


def _check(text: str, source: Passage) -> None:
    with source.blamed(text):
        for name in expression(text).names:
            check_name(name)


def _decoded(source: Passage, schema: type[Schema]) -> Schema:
    try:
        document = tomllib.loads(source.text)
        return msgspec.convert(_gathered(document) if schema is StepScript else document, schema)
    except msgspec.ValidationError as error:
        keys = re.findall(r"field `([^`]*)`", str(error)) or re.findall(r"\.(\w+)", str(error))
        within = "[answer]" if "$.answer" in str(error) else ""
        rest = source.starting(source.text.find(within))
        raise rest.error(f"{str(error)[:200]}.", keys[-1] if keys else "") from None
    except (ValueError, RecursionError) as error:
        reason = str(error).partition(" (at ")[0][:200] + "."
        if "overwrite" in reason:
            reason = _('This key is set twice. Beside data = …, write "data.seed" in quotes.')
        line = re.search(r"\(at line (\d+)", str(error))
        offset = int(line[1]) - 1 if line else source.text.count("\n")
        raise replace(source, line=source.line + offset).error(reason) from None


def _gathered(table: object) -> object:
    """The same table, with every change by path moved under `changes`."""
    if not isinstance(table, dict):
        return table
    paths = {key: table[key] for key in table if key.partition(".")[0] in _SECTIONS}
    rest = {key: table[key] for key in table if key not in paths}
    if "answer" in rest:
        rest["answer"] = _gathered(rest["answer"])
    if isinstance(rest.get("also"), list):
        rest["also"] = list(map(_gathered, rest["also"]))
    return {"changes": dict(_flattened(paths, "")), **rest}


def _flattened(table: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
