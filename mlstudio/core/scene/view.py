"""How a scene is looked at. None of these settings changes what a model learns from given rows."""

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Integer, Number, Numbers, Switch, Words
from mlstudio.core.models import all_models

MAX_MODELS = 4
PAGES = {
    "explore": N_("Explore"),
    "compare": N_("Compare"),
    "experiments": N_("Experiments"),
    "project": N_("Project"),  # offered once a table is open
}
TABS = {  # each has its file in views/panes/
    "results": N_("Results"),
    "curves": N_("Curves"),
    "maths": N_("Maths"),
    "table": N_("Table"),
    "code": N_("Code"),
}
PARTS = {  # the Project page's tabs, which are in views/panes/ too
    "columns": N_("Columns"),
    "pairs": N_("Pairs"),
    "weights": N_("Weights"),
    "lock": N_("Test set"),
    "predict": N_("Predictions"),
    "report": N_("Report"),
}
PROJECTION = Choice(
    "projection",
    N_("View"),
    "attributes",
    {
        "attributes": N_("Two features"),
        **{model.id: model.table_view.label for model in all_models() if model.table_view},
        "pca": N_("PCA projection"),
    },
    help=N_("Plot two of the features, or a projection of all that the model uses."),
)
LAYERS = (
    Switch("model", N_("The fitted model"), True),
    Switch("shading", N_("Shaded regions"), True),
    Switch("workings", N_("Margins, residuals and other workings"), True),
    Switch("labels", N_("Class labels"), True),
    Switch("errors", N_("Rings round misclassified points"), True),
    Switch("squares", N_("Residuals as squares"), False),
    Switch("confidence_band", N_("95% confidence band"), False),
    Switch("prediction_band", N_("95% prediction band"), False),
    Switch("parts", N_("Each two-class boundary"), False),
    Switch("truth", N_("The best possible answer"), False),
    Switch("fresh", N_("Fresh test points"), False),
    Switch("cloud", N_("Fits on other training sets"), False),
    Switch("snap", N_("Snap a dragged point to the boundary"), False),
)
FRESH_COUNT = Integer(
    "fresh_count",
    N_("Fresh test points"),
    30,
    1,
    2_000,
    log=True,
    help=N_("How many new points are drawn from the true distribution. None is trained on."),
)
WATCH_DRAWS = Switch(
    "watch_draws",
    N_("Watch the draws"),
    False,
    help=N_("See the training set being drawn, one sample at a time."),
)
# Models that declare the same key share the setting.
OF_MODELS = tuple({p.key: p for model in all_models() for p in model.view_parameters}.values())
PARAMETERS = (
    Choice("page", "", "explore", PAGES),
    Choice("tab", "", "results", TABS),
    Choice("part", "", "columns", PARTS),
    Words("figure", "", ""),  # the key of the chart in the centre; empty is the canvas
    Integer("active", "", 0, 0, MAX_MODELS - 1),  # which of the models Explore shows
    Words("x", "", ""),  # the plotted columns; empty leaves the choice to the studio
    Words("y", "", ""),
    PROJECTION,
    Numbers("box", "", ()),  # left, right, bottom, top; empty is whatever holds the points
    Integer("fold", "", -1, -1, 2**31),  # whose training rows the drawn model uses; −1 is all rows
    WATCH_DRAWS,
    Integer("draws", "", 0, 0, 2**31),  # that the bootstrap has made, while they are watched
    Integer("step", "", -1, -1, 2**31),  # of the solver; −1 is its answer
    Number("threshold", "", 0.0),  # the score above which the positive class is predicted
    Numbers("own", "", ()),  # two points on the student's own line; empty hides it
    *LAYERS,
    FRESH_COUNT,
    *OF_MODELS,
)
