"""A multi-class scheme on show: each learner's boundary, the votes, the ties and the code."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.blocks import (
    Block,
    Button,
    Cell,
    Formula,
    Grid,
    Heading,
    SourceLink,
    Text,
    Tile,
    Tiles,
    Tone,
)
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Field, Labels, Mark, Path
from mlstudio.core.base.numerals import number, subscripted
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.display import Display, facts_of, maths_of
from mlstudio.core.learning.equations import written
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wrappers import codes, show_threshold
from mlstudio.core.learning.wrappers.committee import Committee
from mlstudio.core.learning.wrappers.multiclass import Scheme
from mlstudio.core.learning.wrappers.show_committee import CommitteeDisplay

CLASSES_ACROSS = 6
MOST_LISTED = 6
MOST_ROWS = 28
MOST_DRAWN = 200


class _Outputs(Committee):
    """Every learner's score side by side, so that a plane can sample them all at once."""

    def combine(self, outputs: Floats) -> Floats:
        return outputs.T


def displays(trained: Trained, view: Settings) -> list[Display]:
    if isinstance(trained.fit, Scheme):
        return [SchemeDisplay(trained, view)]
    return show_threshold.displays(trained, view)


class SchemeDisplay(CommitteeDisplay[Scheme]):
    def member(self, n: int) -> list[Display]:
        return show_threshold.displays(replace(self.trained, fit=self.fit.parts[n]), self.view)

    def introduction(self, n: int) -> str:
        negative, positive = self.fit.problems[n].labels
        words = {"name": _name(self.fit.numbers[n]), "positive": positive, "negative": negative}
        return _("Learner {name} tells {positive} from {negative}.", **words)

    def seen_by(self, n: int) -> Trained:
        """Each side of its code goes by the name of all the classes on it."""
        sample, own = self.trained.sample, self.fit.problems[n]
        signs, labels = np.zeros(len(sample.labels), dtype=int), list(sample.labels)
        signs[self.trained.classes] = self.fit.code[:, n]
        seen = sample.take(signs[sample.y] != 0)
        negative, positive = own.colors
        labels[negative], labels[positive] = own.labels
        y = np.where(signs[seen.y] > 0, positive, negative)
        seen = replace(seen, y=y, labels=tuple(labels), positive=positive)
        return replace(self.trained, sample=seen, fit=self.fit.parts[n])

    def facts(self, row: int) -> Iterator[str]:
        lines = (
            f"{_name(learner)}:  {'   '.join(stated[:3])}"
            for n, learner in enumerate(self.fit.numbers)
            if (stated := list(facts_of(self.member(n), self.problem.ids[row])))
        )
        return islice(lines, MOST_LISTED)

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        return _votes(self.fit, x), ()

    def marks(self, plane: Plane) -> Iterator[Mark]:
        fit = self.fit
        if not _shows_ties(fit, plane):
            return
        field = plane.scores(_Outputs(fit.problem, fit.parts))
        ties = codes.tied(fit.code, fit.signs * field.reshape(-1, len(fit.parts)).T)
        if ties.any():
            yield Field(plane.box, ties.reshape(field.shape[:2]) * 1.0, opacity=0.35, style="guide")
        if not plane.view["parts"]:
            return
        for n, (learner, column) in enumerate(zip(fit.numbers, fit.code.T, strict=True)):
            points = plane.outline(field[:, :, n])
            alone = np.count_nonzero(column > 0) == 1 and fit.kind == "ovr"
            color = fit.problems[n].colors[1] if alone else None
            yield Path(points, style="wrong" if learner == fit.broken else "dashed", color=color)
            if len(points := points[~np.isnan(points[:, 0])]) and len(fit.parts) <= 15:
                place = points[[len(points) * (1 + n % 3) // 14]]
                yield Labels(place, [_name(learner)], boxed=True, style="boundary")

    def summary(self) -> Iterator[Block]:
        fit = self.fit
        count = len(fit.parts)
        if fit.kind == "ovr":
            yield Text(_("One-vs-rest: {count} learners, and the highest score wins.", count=count))
        elif fit.kind == "ovo":
            yield Text(_("One-vs-one: {count} learners, and the most votes win.", count=count))
        else:
            apart = (fit.code[:, None] * fit.code < 0).sum(axis=2)[
                np.triu_indices(len(fit.code), 1)
            ]
            about = _("The fewest learners that put any two classes on opposite sides.")
            sure = _("This many learners can be wrong at a point, and the right class still wins.")
            yield Tiles(
                (
                    Tile("learners", _("Learners"), count),
                    Tile("code_distance", _("Distance"), int(apart.min()), help=about),
                    Tile("correctable", _("Corrects"), codes.correctable(fit.code), help=sure),
                )
            )
        if fit.parts[0].margins:
            text = _(
                "A point’s role is its worst for any learner. It can be on one learner’s wrong "
                "side and still get the right class."
            )
            yield Text(text, "muted")

    def details(self, plane: Plane) -> Iterator[Block]:
        fit = self.fit
        editable = fit.kind == "ecoc"
        if editable or len(fit.parts) <= MOST_ROWS:
            yield Heading(_("Code matrix"))
            yield from _code_grids(fit)
        if editable:
            yield Text(
                _("Click a sign to change it. Click a learner to break or mend it."), "muted"
            )
            if fit.broken in fit.numbers:
                text = _(
                    "{name} is broken: it says the opposite of what it learned.",
                    name=_name(fit.broken),
                )
                yield Text(text, "bad")
            yield from _editing_buttons(fit)
        if _shows_ties(fit, plane):
            yield Text(
                _("In grey regions the votes tie, and the scores' strength decides."), "muted"
            )
        if not plane.view["parts"] and len(fit.parts) <= MOST_DRAWN:
            yield Button(_("Show each two-class boundary"), {"view.parts": True})
        yield Heading(_("Each learner on its own points"))
        rows: list[list[Cell | str]] = [["", _("Points"), _("Errors"), _("Objective")]]
        for n, (part, problem) in enumerate(zip(fit.parts[:MOST_ROWS], fit.problems, strict=False)):
            wrong = (fit.signs[n] * part.scores(problem.X) > 0) != problem.y
            real = problem.ids >= 0
            points = Cell.count(len(wrong), ids=problem.ids[real])
            errors = Cell.count(wrong.sum(), ids=problem.ids[wrong & real])
            rows.append([_name(fit.numbers[n]), points, errors, Cell.number(part.objective)])
        yield Grid([row[:3] for row in rows] if fit.objective is None else rows, "learners")

    def maths(self) -> Iterator[Block]:
        fit = self.fit
        count = len(fit.code)
        yield Heading(_("From two classes to many"))
        if fit.kind == "ovr":
            yield Text(_("Each class has a learner that tells it from all the others together."))
            yield Formula(r"\hat{y} = \arg\max_k f_k(x)")
        elif fit.kind == "ovo":
            yield Text(_("Each pair of classes has a learner, which sees only their points."))
            yield Formula(
                (
                    r"\frac{N(N-1)}{2}",
                    rf"= \frac{{{count} \times {count - 1}}}{{2}}",
                    f"= {len(fit.parts)}",
                )
            )
            yield Text(_("Each learner votes for one of its two. The summed scores settle a tie."))
        else:
            yield Text(_("The matrix M says on which side each learner l puts each class k."))
            yield Text(_("The class whose code is nearest to the learners' answers wins."))
            yield Formula(r"d_k = \sum_l \frac{1 - M_{kl} \, \mathrm{sign} f_l(x)}{2}")
            yield Text(_("A 0 counts as half a disagreement. The summed scores settle a tie."))
            yield Text(_("Binary codes that differ in d places or more survive this many errors:"))
            yield Formula(r"\lfloor (d - 1) / 2 \rfloor")
        if fit.linear and len(fit.parts) <= MOST_ROWS:
            form = written(self.trained, *fit.linear)
            yield from (form.formula(f"f_{{{name}}}", n) for n, name in enumerate(fit.numbers))
            yield from form.key()
        yield SourceLink.to(codes.decode, _("Read the code that decodes"))
        negative, positive = fit.problems[0].labels
        if worked := list(maths_of(self.member(0))):
            yield Heading(_("The first learner"))
            yield Text(
                _("It tells {positive} from {negative}.", positive=positive, negative=negative)
            )
            yield from worked


def _shows_ties(fit: Scheme, plane: Plane) -> bool:
    """One-vs-rest has no votes to speak of, and very many learners are too slow to draw."""
    return len(fit.parts) <= MOST_DRAWN and (plane.view["parts"] or fit.kind != "ovr")


def _votes(fit: Scheme, x: Floats) -> Iterator[str]:
    outputs, labels = fit.signs * fit.outputs(x[None]), fit.problem.labels
    agreement = codes.agreement(fit.code, outputs)[:, 0]
    ranking = np.argsort(-fit.scores(x[None])[0], kind="stable")
    if fit.kind == "ovr":
        for k in ranking[:MOST_LISTED]:
            yield _("{name} against the rest: {score}", name=labels[k], score=number(outputs[k, 0]))
    else:
        if len(outputs) <= MOST_ROWS:
            yield _("The learners say: {signs}", signs=_word(np.where(outputs[:, 0] > 0, 1, -1)))
        for k in sorted(ranking, key=lambda k: -agreement[k])[:MOST_LISTED]:
            if fit.kind == "ovo":
                count = int(agreement[k] + len(labels) - 1) // 2
                yield _("Votes for {name}: {count}", name=labels[k], count=count)
            else:
                distance = f"{(len(outputs) - agreement[k]) / 2:g}"
                yield _("Distance to {name}: {d}", name=labels[k], d=distance)
    if codes.tied(fit.code, outputs)[0]:
        yield _("The votes are tied here, so the strength of the scores decides.")


def _code_grids(fit: Scheme) -> Iterator[Block]:
    """A row for each learner, since the pane is narrow."""
    problem, code, editable = fit.problem, fit.whole_code, fit.kind == "ecoc"
    order = np.argsort(problem.colors)
    for classes in np.array_split(order, -(-len(order) // CLASSES_ACROSS)):
        rows = [[Cell(""), *(Cell(problem.labels[k], color=problem.colors[k]) for k in classes)]]
        for n in range(code.shape[1]):
            broken = n + 1 == fit.broken
            switch = {"model.broken": 0 if broken else n + 1} if editable else None
            row = [Cell(_name(n + 1), "bad" if broken else "plain", changes=switch)]
            for k in classes:
                edited = code.copy()
                edited[k, n] = {1: -1, -1: 0, 0: 1}[code[k, n]]
                change = {"model.code": _typed(edited, problem.colors)} if editable else None
                tone: Tone = "strong" if code[k, n] > 0 else "plain" if code[k, n] else "muted"
                row.append(Cell(_word(code[[k], n]), tone, changes=change, value=int(code[k, n])))
            rows.append(row)
        yield Grid(rows)


def _editing_buttons(fit: Scheme) -> Iterator[Block]:
    code, colors = fit.whole_code, fit.problem.colors
    if code.shape[1] < MOST_ROWS:
        fresh = codes.one_vs_rest(len(code))[:, code.shape[1] % len(code)]
        yield Button(_("Add a learner"), {"model.code": _typed(np.c_[code, fresh], colors)})
    if code.shape[1] > 1:
        yield Button(_("Remove the last learner"), {"model.code": _typed(code[:, :-1], colors)})
    if fit.edited:
        yield Button(_("Go back to the usual code"), {"model.code": "", "model.broken": 0})


def _typed(code: Ints, colors: tuple[int, ...]) -> str:
    """The `code` setting. It goes by the table's classes, so it holds in a fold that lacks one."""
    whole = np.zeros((max(colors) + 1, code.shape[1]), dtype=int)
    whole[list(colors)] = code
    return " ".join("".join("-0+"[entry + 1] for entry in word) for word in whole.T.tolist())


def _word(signs: Ints) -> str:
    return " ".join("−0+"[sign + 1] for sign in signs)


def _name(learner: int | np.integer) -> str:
    return subscripted(f"f{learner}")
