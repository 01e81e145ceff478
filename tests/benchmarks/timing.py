import statistics
import time

import numpy as np


def median_ms(run, most=40, seconds=1.5):
    """Of several calls after a first one, which counts only if it used up the time."""
    times, end = [], time.perf_counter() + seconds
    while len(times) <= most and (not times or time.perf_counter() < end):
        start = time.perf_counter()
        run()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:] or times)


def clouds(rows, width=2, seed=0):
    """Two unit Gaussians that overlap by 8%. In the plane they are those that Orange gets."""
    y = np.arange(rows) % 2
    X = np.random.default_rng(seed).normal(size=(rows, width))
    return X + (2 * y - 1)[:, None] * np.sqrt(2 / width), y


def ratio(theirs, ours):
    if not isinstance(theirs, int | float):
        return "—"
    return f"{theirs / ours:,.0f}×" if theirs > 9.9 * ours else f"{theirs / ours:#.2g}×"
