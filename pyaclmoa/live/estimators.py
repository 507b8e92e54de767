"""Shares of all rows, estimated from the few that were drawn with known chances."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyaclmoa.streams import Block

Z_95 = 1.96


class Share(NamedTuple):
    """An estimated share, its standard error and its 95% interval."""

    value: float
    error: float
    low: float
    high: float


def estimate_share(
    outcomes: NDArray[Any], forecasts: Block, weights: Block, mean_forecast: float
) -> Share:
    """The regression estimator of survey sampling.

    The model's mean forecast over all rows is corrected by the weighted mean of its errors on the
    drawn rows. So a wrong forecast widens the interval, and does not bias the estimate.

    Args:
        outcomes: 1 or 0 for each drawn row.
        forecasts: The probability that the model gave a 1 on each.
        weights: The rows that each stands for, which is 1 over its chance.
    """
    shares = weights / weights.sum()
    effective_rows = 1 / float(shares @ shares)
    slope = _slope(forecasts, outcomes)
    intercept = shares @ (outcomes - slope * forecasts)
    fitted = intercept + slope * forecasts
    value = float(np.clip(intercept + slope * mean_forecast, 0, 1))
    # A few draws of confident rows may hold none of their mistakes, so the errors that were seen
    # are averaged with those that the fit expects, and it never expects none.
    least = 1 / (effective_rows + 2)
    expected = np.clip(fitted, least, 1 - least)
    squared_errors = ((outcomes - fitted) ** 2 + expected * (1 - expected)) / 2
    variance = float((shares**2 * (1 - 1 / weights)) @ squared_errors)
    low, high = _wilson(value, variance, least)
    # Where the drawn rows all agree, so may all the others.
    low, high = low if outcomes.any() else 0.0, 1.0 if outcomes.all() else high
    return Share(value, math.sqrt(variance), low, high)


def part_of(hits: Share, hit_rows: float, misses: Share, miss_rows: float) -> Share | None:
    """Recall, from the share of a class among the rows predicted as it and among the others."""

    def ratio(found: float, missed: float, otherwise: float) -> float:
        total = found * hit_rows + missed * miss_rows
        return found * hit_rows / total if total > 0 else otherwise

    if math.isnan(value := ratio(hits.value, misses.value, math.nan)):
        return None
    low, high = ratio(hits.low, misses.high, 0), ratio(hits.high, misses.low, 1)
    return Share(value, (high - low) / (2 * Z_95), low, high)


def _slope(forecasts: Block, outcomes: Block) -> float:
    """Of outcome on forecast. It stays near a calibrated model's 1 while rows are few."""
    centred = forecasts - forecasts.mean()
    return float(np.clip((centred @ outcomes + 1) / (centred @ centred + 1), 0, 1.5))


def _wilson(value: float, variance: float, least: float) -> tuple[float, float]:
    """Wilson's interval, for as many random rows as would give this variance."""
    inner = min(max(value, least), 1 - least)
    pull = Z_95**2 * variance / (inner * (1 - inner))
    centre = (value + pull / 2) / (1 + pull)
    half = math.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(value, centre - half)), min(1.0, max(value, centre + half))
