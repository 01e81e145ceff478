"""Numbers as people read them. An undefined number is a dash, never "nan"."""

import math

UNDEFINED = "—"
_ROUNDING = 1e-13  # relatively this near a whole number, a value is one but for rounding
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "_{}")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def subscripted(symbol: str) -> str:
    """x₁₂, from x12 or from x_{12}."""
    return symbol.translate(_SUBSCRIPTS)


def _parts(value: float, digits: int) -> tuple[str, int]:
    """The digits to print and a power of ten, which is 0 for numbers of everyday size."""
    if value == 0:
        return "0", 0
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    exponent = int(power)
    if not -4 < exponent < max(6, digits):
        return mantissa, exponent
    if abs(value - round(value)) <= _ROUNDING * abs(value):
        return f"{value:.0f}", 0
    return f"{value:.{max(0, digits - 1 - exponent)}f}", 0


def number(value: float | None, digits: int = 3) -> str:
    """`value` to `digits` significant digits, such as −0.125 or 3.20×10⁹."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    mantissa, exponent = _parts(value, digits)
    power = f"×10{superscript(exponent)}" if exponent else ""
    return mantissa.replace("-", "−") + power


def percent(value: float | None) -> str:
    if value is None or not math.isfinite(value):
        return UNDEFINED
    return f"{100 * value:.1f}%".replace("-", "−")


def tex(value: float | None, digits: int = 3) -> str:
    """Like `number`, for use inside a formula."""
    if value is None or math.isnan(value):
        return r"\text{—}"
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    mantissa, exponent = _parts(value, digits)
    return rf"{mantissa}{{\times}}10^{{{exponent}}}" if exponent else mantissa
