"""What counts as a small change of a param."""

from collections.abc import Sequence

SMALL_CHANGE = 0.2  # of the param's range, or of its value if it has none


def nudged(value: float, limits: Sequence[float] | None) -> tuple[float, float]:
    """The lowest and the highest value that are a small change away.

    >>> nudged(1, (0, 10))
    (0, 3.0)
    """
    low, high = limits or (value - abs(value) / 2, value + abs(value) / 2)
    step = SMALL_CHANGE * (high - low)
    return max(low, value - step), min(high, value + step)
