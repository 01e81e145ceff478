"""The part of the Results tab that comes with every frame."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mlstudio.core.base.arrays import Ints, Targets
from mlstudio.core.base.blocks import Block, Group, Heading, Legend, Text, Tile
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import number
from mlstudio.core.data.sample import Sample
from mlstudio.core.evaluation.outcome import Outcome
from mlstudio.core.evaluation.splits import tested_sample
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.player import shown_model
from mlstudio.core.views.panes.confusion import confusion
from mlstudio.core.views.panes.equation import equation


class Tested(NamedTuple):
    """The shown split's test rows, and what the drawn model says of them."""

    rows: Sample
    predicted: Targets

    @property
    def wrong(self) -> Ints:
        return self.rows.ids[self.predicted != self.rows.y]


def watches_one_learner(scene: Scene, trained: Trained) -> bool:
    """Whether `trained` is one part of a multi-class scheme, which has classes of its own."""
    return trained.sample is not analysis.trained(scene).sample


def model_of_the_table(scene: Scene) -> Trained:
    """The shown model, unless that is one learner, which does not answer in the table's classes."""
    shown = shown_model(scene)
    return analysis.trained(scene) if watches_one_learner(scene, shown) else shown


def tested_by(scene: Scene, trained: Trained) -> Tested | None:
    rows = analysis.test_rows(scene)
    if rows is None or watches_one_learner(scene, trained):
        return None
    return Tested(rows, trained.predict(rows.X, scene.view["threshold"]))


def training_tile(outcome: Outcome) -> Tile | None:
    if outcome.measures is None:
        return None
    loss = wording(outcome.trained.sample.task)
    about = _("Measured on the points that the model learned from, so it flatters the model.")
    return loss.tile("training_error", _(loss.training), outcome.measures.loss, about)


def fit_blocks(
    scene: Scene,
    outcome: Outcome,
    displays: list[Display],
    groups: tuple[Group, ...],
    tested: Tested | None,
) -> Iterator[Block]:
    own = [block for display in displays for block in display.summary()]
    if summary := [*equation(outcome.trained, displays[0].symbol), *own]:
        yield from (Heading(_("Fitted model")), *summary)
    if scene.task.predicts_numbers and outcome.measures:
        yield Text(f"R² = {number(outcome.measures.values['r2'])}", "muted")
    groups = groups or _plain_groups(outcome)
    if tested:
        groups = (*map(_in_training, groups), *_test_groups(tested))
    if groups:
        yield from (Heading(_("Every point’s role")), Legend(groups))
    if scene.task.predicts_classes:
        yield from _mistakes(scene, outcome, tested)


def _mistakes(scene: Scene, outcome: Outcome, tested: Tested | None) -> Iterator[Block]:
    whole, method = analysis.sample(scene), scene.testing["method"]
    if watches_one_learner(scene, outcome.trained):
        whole = outcome.trained.sample
    if tested is None:
        title = _("Confusion matrix: training points")
        yield from confusion(title, whole, outcome.trained.sample, outcome.predicted)
    elif method == "loo":  # one point makes no matrix; that of all of them follows the frame
        true, predicted = whole.labels[tested.rows.y[0]], whole.labels[tested.predicted[0]]
        text = _(
            "The point left out is in class {true}, and the model predicts {predicted}.",
            true=true,
            predicted=predicted,
        )
        yield Text(text)
    elif method == "cv":
        yield from confusion(_("Confusion matrix: this test fold"), whole, *tested)
    else:
        whole = tested_sample(scene.data, scene.testing)
        yield from confusion(_("Confusion matrix: test points"), whole, *tested)


def _in_training(group: Group) -> Group:
    """Beside test points, a count of right or wrong ones must say whose it is."""
    plain = group.key in ("right", "wrong") and not group.detail
    return replace(group, detail=_("training")) if plain else group


def _test_groups(tested: Tested) -> Iterator[Group]:
    yield Group("held_out", _("Kept back for the test"), tested.rows.ids, hollow=True)
    if tested.rows.task.predicts_classes:
        label = _("Misclassified test points")
        yield Group("held_out_wrong", label, tested.wrong, ring="wrong", hollow=True)


def _plain_groups(outcome: Outcome) -> tuple[Group, ...]:
    sample = outcome.trained.sample
    if not sample.task.predicts_classes:
        return ()
    wrong = outcome.predicted != sample.y
    return (
        Group("right", _("Classified correctly"), sample.ids[~wrong]),
        Group("wrong", _("Misclassified"), sample.ids[wrong], ring="wrong"),
    )
