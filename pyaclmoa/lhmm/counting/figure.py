"""The paper's figure 3, the sorted log-likelihoods and their windows, beside the clusters."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import RandomState
from sklearn.decomposition import PCA

from pyaclmoa.lhmm.arrays import Floats
from pyaclmoa.lhmm.counting.clustering import LHMMClustering
from pyaclmoa.lhmm.counting.space import Space

MAX_POINTS = 5_000
MAX_WINDOWS = 200
PALETTE = colormaps["tab20"]([*range(0, 20, 2), *range(1, 20, 2)])


def draw(model: LHMMClustering, rows: Floats, names: list[str]) -> Figure:
    """Plot a model and the rows it was fitted on. `names` are those of their columns."""
    shown = RandomState(0).permutation(len(rows))[:MAX_POINTS]
    scores = model.score_samples(rows[shown])
    colours = PALETTE[model.labels_[shown] % len(PALETTE)]
    dots = float(np.clip(6_000 / len(shown), 3, 20))

    figure = Figure(figsize=(10, 4), layout="constrained")
    curve, windows, clusters = figure.subplots(1, 3, width_ratios=[3, 1, 3])
    curve.scatter(scores.argsort().argsort(), scores, dots, colours, linewidths=0)
    curve.set(title="Sorted log-likelihoods", xlabel="rank of row", ylabel="log-likelihood")
    windows.sharey(curve)
    if np.ptp(scores) > MAX_WINDOWS * model.window_width:  # A few very unlikely rows.
        curve.set_yscale("symlog", linthresh=10)
    draw_windows(windows, scores, model.window_width)
    across, up = plane(rows[shown]).T
    clusters.scatter(across, up, dots, colours, linewidths=0)
    clusters.set_title(f"{model.n_clusters_} cluster{'s' * (model.n_clusters_ != 1)}")
    axis_names = [*names, ""] if rows.shape[1] <= 2 else ["component 1", "component 2"]
    for label, name in zip((clusters.set_xlabel, clusters.set_ylabel), axis_names, strict=False):
        label(name, parse_math=False)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def draw_windows(axes: Axes, scores: Floats, width: float) -> None:
    windows, counts = np.unique(np.floor(scores / width), return_counts=True)
    fullest = np.argsort(-counts)[:MAX_WINDOWS]
    bottoms = windows[fullest] * width
    axes.barh(bottoms, counts[fullest], width, align="edge", color="#999999", edgecolor="#666666")
    axes.set(title=f"Windows of {width:g}", xlabel="rows")
    axes.tick_params(labelleft=False)


def plane(rows: Floats) -> Floats:
    """Two columns as they are, one spread out at random, and more by principal components."""
    rng = RandomState(0)
    if rows.shape[1] == 1:
        return np.column_stack([rows, rng.random(len(rows))])
    if rows.shape[1] == 2:
        return rows
    points = np.pad(Space(rows, rng)(rows), [(0, 0), (0, 1)])
    components: Floats = PCA(2, random_state=rng).fit_transform(points)
    return components
