"""Choosing a kernel: its settings, and the kernel that they describe."""

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Choice, Integer, Number, Settings
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning import scaling
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.numerics.kernels import Gaussian, Kernel, Polynomial, automatic_gamma

LARGEST_KERNEL = 1e30  # beyond it, products of kernel values overflow inside the solvers

KERNEL = Choice(
    "kernel",
    N_("Kernel"),
    "linear",
    {"linear": N_("Linear"), "poly": N_("Polynomial"), "rbf": N_("Gaussian (RBF)")},
    help=N_("A kernel lets the boundary bend."),
)
GAMMA = Number(
    "gamma",
    N_("Kernel scale γ"),
    0.0,
    0,
    1e3,
    log=True,
    floor=1e-3,
    zero=N_("auto"),
    when={"kernel": ("poly", "rbf")},
    help=N_("Larger γ: tighter bends. At 0, or auto, it suits the spread of the data."),
)
KERNEL_DEGREE = Integer(
    "kernel_degree",
    N_("Kernel degree"),
    3,
    1,
    10,
    when={"kernel": ("poly",)},
    help=N_("The power p in the kernel (γ xᵢᵀxⱼ + 1)ᵖ."),
)


def needs_scaling(sample: Sample, settings: Settings) -> bool:
    rules = {
        "linear": scaling.one_is_tiny,
        "poly": scaling.sizes_differ,
        "rbf": scaling.spreads_differ,
    }
    return rules[settings["kernel"]](sample)


def kernel_for(X: Floats, settings: Settings) -> Kernel:
    if settings["kernel"] == "linear":
        return Kernel()
    gamma = settings["gamma"] or automatic_gamma(X)
    if settings["kernel"] == "rbf":
        return Gaussian(gamma)
    kernel = Polynomial(gamma, settings["kernel_degree"])
    if not kernel.diagonal(X).max() < LARGEST_KERNEL:
        text = N_(
            "This kernel’s values are too large to compute with. "
            "Lower γ or the degree, or standardise."
        )
        raise Refusal(Note("overflow", text).with_remedy(STANDARDISE))
    return kernel
